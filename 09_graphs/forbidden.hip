// Lesson 09, going further: what a capture forbids.
//
// Captured work has not run, and will not until the graph is launched. So a call that waits for
// it, or that acts at once instead of joining the queue, has no place in a capture. This program
// makes each mistake on purpose and shows what this runtime says. `make check` names their lines.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <functional>
#include <string>

#include "lesson.hpp"

namespace {

const char* const usage = "Makes the mistakes that a stream capture forbids, one at a time.";

constexpr unsigned n = 64;

__global__ void fill(unsigned* data) { data[threadIdx.x] = threadIdx.x + 1; }

void launch_fill(unsigned* data, hipStream_t stream) {
  fill<<<1, n, 0, stream>>>(data);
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
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  hipGraphExec_t executable = nullptr;
  HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  HIP_CHECK(hipGraphLaunch(executable, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
  HIP_CHECK(hipGraphExecDestroy(executable));
  HIP_CHECK(hipGraphDestroy(graph));
  HIP_CHECK(hipStreamDestroy(stream));
}

struct Outcome {
  bool made_graph;
  bool stream_usable;
};

// Captures one kernel and then `attempt`.
Outcome try_in_capture(lesson::Table& table, const std::string& name, unsigned* h_data,
                       const Attempt& attempt) {
  for (unsigned i = 0; i < n; ++i) h_data[i] = 0;
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  launch_fill(h_data, stream);
  const hipError_t during = tolerate(attempt(stream));
  // Even an invalidated capture must be ended, or it goes on forbidding calls.
  hipGraph_t graph = nullptr;
  const hipError_t at_end = tolerate(hipStreamEndCapture(stream, &graph));
  // After a failed capture, CUDA lets the stream be used again. ROCm 6.2 to 7.13 refuses to launch
  // in it or to synchronize it. Destroying it and creating another works everywhere.
  hipStreamCaptureStatus state;
  HIP_CHECK(hipStreamIsCapturing(stream, &state));
  HIP_CHECK(hipStreamDestroy(stream));

  lesson::verify(name + ": capturing runs nothing", h_data, n, [](size_t) { return 0; });
  if (at_end == hipSuccess) {
    replay_once(graph);
    lesson::verify(name, h_data, n, [](size_t i) { return i + 1; });
  }
  // Runtimes differ in which of these mistakes they notice, and in the error that they choose.
  const hipError_t first_error = during != hipSuccess ? during : at_end;
  table.add({name, hipGetErrorName(first_error), at_end == hipSuccess ? "made" : "lost"});
  return {at_end == hipSuccess, state == hipStreamCaptureStatusNone};
}

// Returns how many of the four streams could be used again.
int try_mistakes(lesson::Table& table, unsigned* h_data) {
  unsigned *d_data = nullptr, *d_late = nullptr;
  hipStream_t side;
  hipEvent_t forked;
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(unsigned)));
  HIP_CHECK(hipStreamCreate(&side));
  HIP_CHECK(hipEventCreateWithFlags(&forked, hipEventDisableTiming));

  int usable = 0;
  const auto try_mistake = [&](const std::string& name, const Attempt& attempt) {
    usable += try_in_capture(table, name, h_data, attempt).stream_usable;
  };
  try_mistake("hipStreamSynchronize",
              [](hipStream_t stream) { return hipStreamSynchronize(stream); });
  // It uses the null stream, which would have to wait for the captured kernel.
  try_mistake("hipMemcpy", [&](hipStream_t) {
    return hipMemcpy(d_data, h_data, n * sizeof(unsigned), hipMemcpyHostToDevice);
  });
  // It would happen once, now, and not in each replay.
  try_mistake("hipMalloc", [&](hipStream_t) { return hipMalloc(&d_late, n); });
  try_mistake("a fork with no join", [&](hipStream_t stream) {
    HIP_CHECK(hipEventRecord(forked, stream));
    HIP_CHECK(hipStreamWaitEvent(side, forked, 0));
    launch_fill(d_data, side);
    return hipSuccess;
  });

  HIP_CHECK(hipStreamDestroy(side));
  HIP_CHECK(hipEventDestroy(forked));
  HIP_CHECK(hipFree(d_late));  // freeing a null pointer is allowed
  HIP_CHECK(hipFree(d_data));
  return usable;
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  unsigned* h_data = nullptr;
  HIP_CHECK(hipHostMalloc(&h_data, n * sizeof(unsigned), hipHostMallocMapped));
  lesson::Table table("attempts", "One kernel is captured, and then...",
                      {"attempt", "first error", "graph"});

  const auto nothing = [](hipStream_t) { return hipSuccess; };
  lesson::require(try_in_capture(table, "nothing", h_data, nothing).made_graph,
                  "a right capture gives a graph");
  const int usable = try_mistakes(table, h_data);
  run.print(table);
  std::printf("\nStreams that can be used again after the four mistakes: %d\n", usable);
  HIP_CHECK(hipHostFree(h_data));
  return run.finish();
}
