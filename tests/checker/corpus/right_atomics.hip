// Two streams count into one histogram, through shared memory and a compare-and-swap loop.
#include "../corpus.hpp"

__global__ void histogram(int* bins, int* blocks) {
  __shared__ int local[4];
  if (threadIdx.x < 4) local[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&local[threadIdx.x % 4], 1);
  __syncthreads();
  if (threadIdx.x >= 4) return;
  atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
  for (int seen = *blocks, assumed = -1; threadIdx.x == 0 && seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(blocks, assumed, assumed + 1);
  }
}

CORPUS_CASE {
  DeviceArray<int> d_bins(4), d_blocks(2);
  Stream streams[2];
  fill<<<1, 4>>>(d_bins, 0);
  fill<<<1, 2>>>(d_blocks, 0);
  for (int i = 0; i < 2; ++i) histogram<<<8, 64, 0, streams[i]>>>(d_bins, d_blocks + i);
  return device_holds(d_bins, 256, 4) && device_holds(d_blocks, 8, 2);
}
