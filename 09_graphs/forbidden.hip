// Lesson 09, going further: what a capture forbids.
//
// Captured work has not run, and will not until the graph is launched. So a call that waits for
// it, or that acts at once instead of joining the queue, has no place in a capture. This program
// makes each mistake on purpose and shows what this runtime says. `make check` names their lines.
#include <hip/hip_runtime.h>

#include <functional>
#include <string>

#include "lesson.hpp"

namespace {

constexpr unsigned n = 64;

__global__ void fill(unsigned* data) { data[threadIdx.x] = threadIdx.x + 1; }

void launch_fill(unsigned* data, hipStream_t stream) {
  hipLaunchKernelGGL(fill, 1, n, 0, stream, data);
  HIP_CHECK_LAUNCH();
}

// Lets the errors of a capture pass. They are fetched, or the next launch would get the blame.
hipError_t tolerate(hipError_t status) {
  if (status < hipErrorStreamCaptureUnsupported || status > hipErrorStreamCaptureWrongThread) {
    HIP_CHECK(status);
  }
  (void)hipGetLastError();
  return status;
}

// Something to try in the middle of a capture.
using Attempt = std::function<hipError_t(hipStream_t capturing)>;

void replay_once(hipGraph_t graph) {
  const lesson::Stream stream;
  hipGraphExec_t executable = nullptr;
  HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  HIP_CHECK(hipGraphLaunch(executable, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
  HIP_CHECK(hipGraphExecDestroy(executable));
  HIP_CHECK(hipGraphDestroy(graph));
}

// Captures one kernel and then `attempt`. Returns whether that gave a graph.
bool try_in_capture(lesson::Table& table, const std::string& name, unsigned* h_data,
                    const Attempt& attempt) {
  const lesson::Stream stream;
  lesson::poison(h_data, n);
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  launch_fill(h_data, stream);
  const hipError_t during = tolerate(attempt(stream));
  // Even a spoilt capture must be ended, or the stream stays in capture mode.
  hipGraph_t graph = nullptr;
  const hipError_t at_end = tolerate(hipStreamEndCapture(stream, &graph));

  HIP_CHECK(hipStreamSynchronize(stream));
  lesson::verify(name + ": capturing runs nothing", h_data, n, [](size_t) { return ~0u; });
  if (at_end == hipSuccess) {
    replay_once(graph);
    lesson::verify(name, h_data, n, [](size_t i) { return i + 1; });
  }
  // Runtimes differ in which of these mistakes they notice, and in the error that they choose.
  const hipError_t first_error = during != hipSuccess ? during : at_end;
  table.add({name, hipGetErrorName(first_error), at_end == hipSuccess ? "made" : "lost"});
  return at_end == hipSuccess;
}

// Returns how many of the mistakes cost the graph.
int try_mistakes(lesson::Table& table, unsigned* h_data) {
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::PinnedArray<unsigned> h_other(n);
  const lesson::Stream side;
  const lesson::Event forked;
  lesson::fill_input(h_other.get(), n);
  void* d_late = nullptr;
  int lost = 0;

  lost += !try_in_capture(table, "hipStreamSynchronize", h_data,
                          [](hipStream_t stream) { return hipStreamSynchronize(stream); });
  // It uses the null stream, which would have to wait for the captured kernel.
  lost += !try_in_capture(table, "hipMemcpy", h_data, [&](hipStream_t) {
    return hipMemcpy(d_data, h_other, n * sizeof(unsigned), hipMemcpyHostToDevice);
  });
  // It would happen once, now, and not in each replay.
  lost += !try_in_capture(table, "hipMalloc", h_data,
                          [&](hipStream_t) { return hipMalloc(&d_late, n); });
  lost += !try_in_capture(table, "a fork with no join", h_data, [&](hipStream_t stream) {
    HIP_CHECK(hipEventRecord(forked, stream));
    HIP_CHECK(hipStreamWaitEvent(side, forked, 0));
    launch_fill(d_data, side);
    return hipSuccess;
  });
  if (d_late != nullptr) HIP_CHECK(hipFree(d_late));
  return lost;
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "Makes the mistakes that a stream capture forbids, one at a time.");
  const lesson::PinnedArray<unsigned> h_data(n, hipHostMallocMapped);
  lesson::Table table("attempts", "One kernel is captured, and then...",
                      {"attempt", "first error", "graph"});

  const bool made =
      try_in_capture(table, "nothing", h_data, [](hipStream_t) { return hipSuccess; });
  lesson::require(made, "a capture with no mistake gives a graph");
  const int lost = try_mistakes(table, h_data);
  run.print(table);

  run.notice(lesson::format("%d of the 4 mistakes cost the whole graph, not just one call.", lost));
  if (lost < 4) run.notice("This runtime let the others pass. They are mistakes all the same.");
  return run.finish();
}
