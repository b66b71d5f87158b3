// The last block has fewer elements than threads, and sums slots that it never filled.
#include "../corpus.hpp"

__global__ void count_elements(int elements, int* total, bool fixed) {
  __shared__ int ones[64];  // <- note
  if (fixed) ones[threadIdx.x] = 0;
  if (static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) < elements) ones[threadIdx.x] = 1;
  __syncthreads();
  atomicAdd(total, ones[threadIdx.x]);  // <- unwritten-read
}

CORPUS_CASE {
  DeviceArray<int> d_total(1);
  HIP_CHECK(hipMemset(d_total, 0, sizeof(int)));
  count_elements<<<2, 64>>>(100, d_total, fixed);
  return device_holds(d_total, 100, 1);
}
