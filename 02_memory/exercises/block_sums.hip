// Sums that are nearly always right.
//
// Each block adds up work() of its 256 elements in shared memory, and writes one sum. In every
// round, the lower half of the remaining threads adds in the upper half's values.
//
// It was tested with blocks of one wavefront, and passed. With 256 threads, some sums come out
// wrong. Find out why, and fix it.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

constexpr unsigned block_size = 256;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void sum_blocks(const unsigned* data, size_t n, unsigned* sums) {
  __shared__ unsigned partial[block_size];
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? work(data[i]) : 0;
  __syncthreads();

  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      partial[threadIdx.x] += partial[threadIdx.x + half];
    }
#ifndef STARTER
    // The next round reads what this one wrote. Every thread must get here, so not inside the if.
    __syncthreads();
#endif
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

// d_sums gets one sum for every 256 elements.
void block_sums(const unsigned* d_data, size_t n, unsigned* d_sums) {
  const unsigned blocks = lesson::blocks_for(n, block_size);
  sum_blocks<<<blocks, block_size>>>(d_data, n, d_sums);
  HIP_CHECK_LAUNCH();
}
