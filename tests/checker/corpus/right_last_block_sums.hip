// A fence and an atomic hand each block's result to whichever block finishes last.
#include "../corpus.hpp"

__global__ void sum(volatile int* parts, unsigned* finished, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = 2;
    __threadfence();
    is_last = atomicInc(finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(total, parts[threadIdx.x]);
}

CORPUS_CASE {
  DeviceArray<int> d_parts(16), d_total(1);
  DeviceArray<unsigned> d_finished(1);
  HIP_CHECK(hipMemset(d_finished, 0, sizeof(unsigned)));
  HIP_CHECK(hipMemset(d_total, 0, sizeof(int)));
  sum<<<16, 64>>>(d_parts, d_finished, d_total);
  return device_holds(d_total, 32, 1);
}
