// A rotation in place. The barrier holds back this block's threads, but not the other blocks.
#include "../corpus.hpp"

__global__ void rotate(const int* in, int* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int next = in[(i + 1) % n];  // <- kernel-race
  __syncthreads();
  out[i] = next + 1;  // <- note
}

CORPUS_CASE {
  DeviceArray<int> d_in(n), d_other(n);
  int* d_out = fixed ? d_other : d_in;
  fill<<<1, n>>>(d_in, 1);
  rotate<<<4, n / 4>>>(d_in, d_out);
  return device_holds(d_out, 2);
}
