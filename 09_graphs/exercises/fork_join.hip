// Capture a fork and a join.
//
// One step processes two arrays and then adds them up. build_step() must return that step as an
// executable graph, without running it; the harness launches it many times. Within the graph, the
// two arrays must be processed side by side. Destroy every stream and event that you create.
// Fill the five gaps.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"
#include "owners.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

__global__ void add(const unsigned* left, const unsigned* right, unsigned* sums, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sums[i] = left[i] + right[i];
}

// The caller destroys the result.
hipGraphExec_t build_step(unsigned* d_left, unsigned* d_right, unsigned* d_sums, size_t n) {
  const lesson::Stream origin, side;  // owners: each converts to its handle, and destroys it
  const lesson::Event forked, joined;
  const unsigned blocks = lesson::blocks_for(n, 256);

  // GAP 1: begin capturing `origin`.
#ifndef STARTER
  HIP_CHECK(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
#endif

  // GAP 2: fork, so that `side` becomes part of the capture.
#ifndef STARTER
  HIP_CHECK(hipEventRecord(forked, origin));
  HIP_CHECK(hipStreamWaitEvent(side, forked, 0));
#endif

  process<<<blocks, 256, 0, origin>>>(d_left, n);
  HIP_CHECK_LAUNCH();
  process<<<blocks, 256, 0, side>>>(d_right, n);
  HIP_CHECK_LAUNCH();

  // GAP 3: join `side` to `origin` again.
#ifndef STARTER
  HIP_CHECK(hipEventRecord(joined, side));
  HIP_CHECK(hipStreamWaitEvent(origin, joined, 0));
#endif

  add<<<blocks, 256, 0, origin>>>(d_left, d_right, d_sums, n);
  HIP_CHECK_LAUNCH();

  // GAP 4: end the capture, which gives a graph.
#ifndef STARTER
  hipGraph_t graph = nullptr;
  HIP_CHECK(hipStreamEndCapture(origin, &graph));
#endif

  hipGraphExec_t step = nullptr;
  // GAP 5: instantiate the graph as `step`, and destroy the graph.
#ifndef STARTER
  HIP_CHECK(hipGraphInstantiate(&step, graph, nullptr, nullptr, 0));
  HIP_CHECK(hipGraphDestroy(graph));
#endif
  return step;
}
