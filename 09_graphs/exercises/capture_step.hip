// A step whose capture fails.
//
// queue_step() uploads an array, processes it and downloads it. It has always worked. To save the
// cost of its calls, build_step() now captures it as a graph, which the caller launches and waits
// for whenever h_in holds new data. But the capture fails.
//
// There are two mistakes. Find and fix both. Every launch must use what h_in holds at the time.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"
#include "owners.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

// h_in and h_out are pinned (page-locked).
void queue_step(const unsigned* h_in, unsigned* d_data, unsigned* h_out, size_t n,
                hipStream_t stream) {
  const size_t size_bytes = n * sizeof(unsigned);
#ifdef STARTER
  HIP_CHECK(hipMemcpy(d_data, h_in, size_bytes, hipMemcpyHostToDevice));
#else
  // Only what is queued in the capturing stream becomes part of the graph.
  HIP_CHECK(hipMemcpyAsync(d_data, h_in, size_bytes, hipMemcpyHostToDevice, stream));
#endif
  process<<<lesson::blocks_for(n, 256), 256, 0, stream>>>(d_data, n);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpyAsync(h_out, d_data, size_bytes, hipMemcpyDeviceToHost, stream));
#ifdef STARTER
  HIP_CHECK(hipStreamSynchronize(stream));
#else
  // Nothing has run, so there is nothing to wait for. Whoever launches the graph waits.
#endif
}

// The caller destroys the result.
hipGraphExec_t build_step(const unsigned* h_in, unsigned* d_data, unsigned* h_out, size_t n) {
  const lesson::Stream stream;
  hipGraph_t graph = nullptr;
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  queue_step(h_in, d_data, h_out, n, stream);
  HIP_CHECK(hipStreamEndCapture(stream, &graph));

  hipGraphExec_t step = nullptr;
  HIP_CHECK(hipGraphInstantiate(&step, graph, nullptr, nullptr, 0));
  HIP_CHECK(hipGraphDestroy(graph));
  return step;
}
