// A barrier does not reach from one block to the next.
#include "../corpus.hpp"

__global__ void look_back(int* data, int* out, bool fixed) {
  data[blockIdx.x] = 1;  // <- note
  __syncthreads();
  out[blockIdx.x] = data[fixed ? blockIdx.x : blockIdx.x / 2];  // <- kernel-race
}

CORPUS_CASE {
  DeviceArray<int> d_data(n), d_out(n);
  look_back<<<n, 1>>>(d_data, d_out, fixed);
  return device_holds(d_out, 1);
}
