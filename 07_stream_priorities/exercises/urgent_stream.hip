// A high-priority stream for requests.
//
// A long job keeps the device busy, in the default (null) stream. Meanwhile small requests arrive,
// and each must be answered at once. create_urgent_stream() must give a stream of the highest
// priority that does not wait for the default stream. answer() must use it, and return when
// h_answer is ready, without ever waiting for the long job. Fill the four gaps.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

// The caller destroys the stream.
hipStream_t create_urgent_stream() {
  // GAP 1: ask which priorities this device has.
#ifndef STARTER
  int least = 0, greatest = 0;
  HIP_CHECK(hipDeviceGetStreamPriorityRange(&least, &greatest));
#endif

  hipStream_t stream = nullptr;
  // GAP 2: create an urgent stream, not an ordinary one.
#ifdef STARTER
  HIP_CHECK(hipStreamCreate(&stream));
#else
  HIP_CHECK(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, greatest));
#endif
  return stream;
}

// d_request has n elements, and so has h_answer, which is pinned (page-locked).
void answer(unsigned* d_request, unsigned* h_answer, size_t n, hipStream_t urgent) {
  process<<<lesson::blocks_for(n, 256), 256, 0, urgent>>>(d_request, n);
  HIP_CHECK_LAUNCH();

  // GAP 3: copy d_request to h_answer (device-to-host).
#ifndef STARTER
  HIP_CHECK(
      hipMemcpyAsync(h_answer, d_request, n * sizeof(unsigned), hipMemcpyDeviceToHost, urgent));
#endif

  // GAP 4: wait for the answer.
#ifndef STARTER
  HIP_CHECK(hipStreamSynchronize(urgent));
#endif
}
