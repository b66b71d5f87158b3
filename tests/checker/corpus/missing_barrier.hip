// Each thread reads its neighbour's element of shared memory.
#include "../corpus.hpp"

__global__ void pass_on(int* out, bool fixed) {
  __shared__ int tile[n];  // <- note
  tile[threadIdx.x] = 9;   // <- note
  if (fixed) __syncthreads();
  out[threadIdx.x] = tile[(threadIdx.x + 1) % n];  // <- missing-barrier
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  pass_on<<<1, n>>>(d_out, fixed);  // <- note
  return device_holds(d_out, 9);
}
