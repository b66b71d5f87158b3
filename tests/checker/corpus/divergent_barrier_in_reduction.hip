// The barrier has slipped inside the if. The threads that skip it do nothing more.
// Never run the faulty variant on a GPU: it may hang.
#include "../corpus.hpp"

__global__ void count_threads(int* out, bool fixed) {
  __shared__ int sums[n];
  sums[threadIdx.x] = 1;
  __syncthreads();
  for (unsigned half = n / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
      if (!fixed) __syncthreads();  // <- divergent-barrier
    }
    if (fixed) __syncthreads();
  }
  if (threadIdx.x == 0) *out = sums[0];
}

CORPUS_CASE {
  DeviceArray<int> d_out(1);
  count_threads<<<1, n>>>(d_out, fixed);
  return device_holds(d_out, n, 1);
}
