// Whole blocks return before the barrier, and single threads after it.
#include "../corpus.hpp"

__device__ int times_table(int i) {
  static const int table[] = {0, 3, 6};
  return table[i];
}

__global__ void reverse(int* data, unsigned count) {
  if (blockIdx.x > 0) return;
  const int value = data[n - 1 - threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= count) return;
  data[threadIdx.x] = times_table(value);
}

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  fill<<<1, n>>>(d_data, 2);
  reverse<<<3, n>>>(d_data, 100);
  return device_holds(d_data, 6, 100);
}
