// Three streams join a fourth.
//
// Three streams each process a part of d_parts. Then a fourth stream adds the parts up. An event
// makes it wait for them, so the host need not. On a quiet GPU the sums are right; on a busy one
// they sometimes include a part that was not yet processed.
//
// Find out why, and fix it. The parts must still run side by side, and the host must not wait.
// Destroy every event that you create.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

constexpr int part_count = 3;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

__global__ void add_parts(const unsigned* parts, unsigned* sums, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sums[i] = parts[i] + parts[n + i] + parts[2 * n + i];
}

// d_parts holds three parts of n elements, one after the other.
void join_streams(unsigned* d_parts, unsigned* d_sums, size_t n,
                  const hipStream_t streams[part_count], hipStream_t joined) {
  hipEvent_t done;
  HIP_CHECK(hipEventCreateWithFlags(&done, hipEventDisableTiming));

  const unsigned blocks = lesson::blocks_for(n, 256);
  for (int part = 0; part < part_count; ++part) {
    process<<<blocks, 256, 0, streams[part]>>>(d_parts + part * n, n);
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipEventRecord(done, streams[part]));
#ifndef STARTER
    // An event holds its newest record only, so queue each wait before recording again.
    HIP_CHECK(hipStreamWaitEvent(joined, done, 0));
#endif
  }

#ifdef STARTER
  HIP_CHECK(hipStreamWaitEvent(joined, done, 0));
#endif
  add_parts<<<blocks, 256, 0, joined>>>(d_parts, d_sums, n);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipEventDestroy(done));
}
