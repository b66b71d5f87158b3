// Two jobs, one total.
//
// two_totals() processes two arrays at the same time, each in its own stream, and adds up all the
// results on the host. It was right for months. Since the second array became as large as the
// first, the total is sometimes wrong.
//
// Find out why, and fix it. The two kernels must still be able to run at the same time.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

struct Job {
  unsigned* d_data;
  unsigned* h_results;  // pinned (page-locked), so a copy to it is asynchronous (lesson 06)
  size_t n;
  hipStream_t stream;
};

void start(const Job& job) {
  const unsigned blocks = lesson::blocks_for(job.n, 256);
  process<<<blocks, 256, 0, job.stream>>>(job.d_data, job.n);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpyAsync(job.h_results, job.d_data, job.n * sizeof(unsigned),
                           hipMemcpyDeviceToHost, job.stream));
}

unsigned add_up(const Job& job) {
  unsigned total = 0;
  for (size_t i = 0; i < job.n; ++i) total += job.h_results[i];
  return total;
}

unsigned two_totals(const Job& first, const Job& second) {
  start(first);
  start(second);
  HIP_CHECK(hipStreamSynchronize(first.stream));
#ifdef STARTER
  return add_up(first) + add_up(second);
#else
  const unsigned first_total = add_up(first);
  // Waiting for the first stream does not wait for the second.
  HIP_CHECK(hipStreamSynchronize(second.stream));
  return first_total + add_up(second);
#endif
}
