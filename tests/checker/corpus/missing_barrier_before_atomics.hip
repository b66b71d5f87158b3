// The bins are counted into before they are known to be cleared.
#include "../corpus.hpp"

__global__ void histogram(int* out, bool fixed) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;  // <- note
  if (fixed) __syncthreads();
  atomicAdd(&bins[threadIdx.x % 4], 1);  // <- missing-barrier
  __syncthreads();
  if (threadIdx.x < 4) out[threadIdx.x] = bins[threadIdx.x];
}

CORPUS_CASE {
  DeviceArray<int> d_out(4);
  histogram<<<1, n>>>(d_out, fixed);
  return device_holds(d_out, n / 4, 4);
}
