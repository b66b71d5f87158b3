// Lesson 09: record work once, and replay it with one call.
//
// Launching a tiny kernel takes longer than running it. A graph holds many operations and the
// order among them, so the runtime prepares them once instead of at every launch.
#include <hip/hip_runtime.h>

#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

constexpr unsigned n = 64;  // one small block

// Leaving a step out, or taking two in the wrong order, changes the result.
__host__ __device__ unsigned advance(unsigned x, unsigned salt) { return x * 1664525u + salt; }

__global__ void spread(const unsigned* data, unsigned* left, unsigned* right) {
  left[threadIdx.x] = right[threadIdx.x] = data[threadIdx.x];
}

__global__ void step(unsigned* side, unsigned salt) {
  side[threadIdx.x] = advance(side[threadIdx.x], salt);
}

__global__ void combine(unsigned* data, const unsigned* left, const unsigned* right) {
  data[threadIdx.x] = left[threadIdx.x] + 2 * right[threadIdx.x];
}

struct Work {
  unsigned rounds;
  unsigned steps;  // in each branch of each round
  lesson::PinnedArray<unsigned> h_in{n}, h_out{n};
  lesson::DeviceArray<unsigned> d_data{n}, d_left{n}, d_right{n};
  lesson::Stream stream{hipStreamNonBlocking};
  lesson::Event forked{}, joined{};
};

// Queues the work. The very same calls run it, or record it if the stream is being captured.
void enqueue(const Work& w, hipStream_t side) {
  const size_t size_bytes = n * sizeof(unsigned);
  unsigned *d_data = w.d_data, *d_left = w.d_left, *d_right = w.d_right;
  HIP_CHECK(hipMemcpyAsync(d_data, w.h_in, size_bytes, hipMemcpyHostToDevice, w.stream));
  for (unsigned round = 0; round < w.rounds; ++round) {
    hipLaunchKernelGGL(spread, 1, n, 0, w.stream, d_data, d_left, d_right);
    HIP_CHECK_LAUNCH();
    // The fork. In a capture, this wait also draws the side stream into it.
    HIP_CHECK(hipEventRecord(w.forked, w.stream));
    HIP_CHECK(hipStreamWaitEvent(side, w.forked, 0));
    for (unsigned k = 0; k < w.steps; ++k) {
      hipLaunchKernelGGL(step, 1, n, 0, w.stream, d_left, k);
      HIP_CHECK_LAUNCH();
      hipLaunchKernelGGL(step, 1, n, 0, side, d_right, k + 1);
      HIP_CHECK_LAUNCH();
    }
    // The join. A capture can only end when every fork has been joined.
    HIP_CHECK(hipEventRecord(w.joined, side));
    HIP_CHECK(hipStreamWaitEvent(w.stream, w.joined, 0));
    hipLaunchKernelGGL(combine, 1, n, 0, w.stream, d_data, d_left, d_right);
    HIP_CHECK_LAUNCH();
  }
  HIP_CHECK(hipMemcpyAsync(w.h_out, d_data, size_bytes, hipMemcpyDeviceToHost, w.stream));
}

// The baseline.
void call_by_call(const Work& w, hipStream_t side) {
  enqueue(w, side);
  HIP_CHECK(hipStreamSynchronize(w.stream));
}

// Nothing runs here. The graph keeps the addresses and kernel arguments, but not the data.
hipGraph_t capture(const Work& w) {
  // Before ROCm 5.5 a forked stream stays in capture mode, so this one serves for nothing else.
  const lesson::Stream side(hipStreamNonBlocking);
  hipGraph_t graph = nullptr;
  HIP_CHECK(hipStreamBeginCapture(w.stream, hipStreamCaptureModeGlobal));
  enqueue(w, side);
  HIP_CHECK(hipStreamEndCapture(w.stream, &graph));
  return graph;
}

void replay(hipGraphExec_t executable, hipStream_t stream) {
  HIP_CHECK(hipGraphLaunch(executable, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
}

unsigned reference(const Work& w, unsigned x) {
  for (unsigned round = 0; round < w.rounds; ++round) {
    unsigned left = x, right = x;
    for (unsigned k = 0; k < w.steps; ++k) {
      left = advance(left, k);
      right = advance(right, k + 1);
    }
    x = left + 2 * right;
  }
  return x;
}

void compare(lesson::Run& run, const Work& w, hipGraphExec_t executable, double setup_ms) {
  size_t inputs_used = 0;
  const auto reset = [&] {  // new input for every run, which a replay must pick up
    for (unsigned i = 0; i < n; ++i) w.h_in[i] = lesson::input(inputs_used++);
    lesson::poison(w.h_out.get(), n);
  };
  const auto check = [&](const std::string& name) {
    lesson::verify(name, w.h_out.get(), n, [&](size_t i) { return reference(w, w.h_in[i]); });
  };
  const lesson::Stream side(hipStreamNonBlocking);
  lesson::Comparison ways(run, reset, check);
  ways.add("call by call", [&] { call_by_call(w, side); });
  ways.add("graph", [&] { replay(executable, w.stream); });
  ways.measure("launches",
               lesson::format("%u tiny kernels on two streams", w.rounds * (2 * w.steps + 2)));
  run.timeline().name_stream(w.stream, "main");
  run.timeline().name_stream(side, "side");
  ways.record_timeline();

  ways.notice_gain("graph", "call by call", "one call replaces all the launches.",
                   "there are few kernels, or this runtime replays a graph node by node.");
  if (ways.gained("graph", "call by call")) {
    const double saved_ms = ways.median_ms("call by call") - ways.median_ms("graph");
    run.notice(lesson::format("Making the graph took %.2f ms, which %.1f replays win back.",
                              setup_ms, setup_ms / saved_ms));
  }
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "Launches many tiny kernels call by call, and as one graph.",
                  {lesson::count_option("--rounds", "forks and joins", 4, 500),
                   lesson::count_option("--steps", "kernels in each branch of a fork", 124, 500),
                   lesson::repeat_option(20), lesson::timeline_option()});
  // Everything is allocated first, since a capture forbids it.
  const Work work{static_cast<unsigned>(run.count("--rounds")),
                  static_cast<unsigned>(run.count("--steps"))};

  const lesson::HostTimer timer;
  hipGraph_t graph = capture(work);
  hipGraphExec_t executable = nullptr;
  HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  const double setup_ms = timer.elapsed_ms();

  size_t nodes = 0;
  HIP_CHECK(hipGraphGetNodes(graph, nullptr, &nodes));
  run.notice(
      lesson::format("The graph has %zu nodes. Kernels and copies became nodes; event "
                     "records and waits became the edges between them.",
                     nodes));
  compare(run, work, executable, setup_ms);

  HIP_CHECK(hipGraphExecDestroy(executable));
  HIP_CHECK(hipGraphDestroy(graph));
  return run.finish();
}
