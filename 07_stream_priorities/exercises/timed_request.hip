// A kernel that seems to take no time.
//
// timed_request() uploads a request, processes it, and returns how long the kernel alone took. It
// used to run in the default (null) stream. To avoid waiting for a long job in another stream, the
// kernel was moved to a non-blocking stream of high priority. Now it seems to take no time at all,
// and some results are wrong.
//
// There are two mistakes. Find and fix both. The request must not wait for the long job.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

// h_request is pinned (page-locked). The caller owns the two events.
float timed_request(const unsigned* h_request, unsigned* d_data, size_t n, hipStream_t urgent,
                    hipEvent_t start, hipEvent_t stop) {
  const size_t size_bytes = n * sizeof(unsigned);
#ifdef STARTER
  HIP_CHECK(hipMemcpyAsync(d_data, h_request, size_bytes, hipMemcpyHostToDevice));

  HIP_CHECK(hipEventRecord(start));
#else
  // A call that names no stream uses the default stream. A non-blocking stream does not wait for
  // that one.
  HIP_CHECK(hipMemcpyAsync(d_data, h_request, size_bytes, hipMemcpyHostToDevice, urgent));

  // An event times the stream that it is recorded in.
  HIP_CHECK(hipEventRecord(start, urgent));
#endif
  process<<<lesson::blocks_for(n, 256), 256, 0, urgent>>>(d_data, n);
  HIP_CHECK_LAUNCH();
#ifdef STARTER
  HIP_CHECK(hipEventRecord(stop));
#else
  HIP_CHECK(hipEventRecord(stop, urgent));
#endif

  float elapsed_ms = 0;
  HIP_CHECK(hipEventSynchronize(stop));
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));
  return elapsed_ms;
}
