// Lesson 09: record work once, and replay it with one call.
//
// Launching a tiny kernel takes longer than running it. A graph holds many operations and the
// order among them, so the runtime prepares them once instead of at every launch.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <string>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Launches many tiny kernels call by call, and as one graph.
  --rounds 1..500     forks and joins (4)
  --steps 1..500      kernels in each branch of a fork (124)
  --repeat 1..100000  timed runs, after one warm-up (20)
  --timeline FILE     write the timeline as FILE.svg, or FILE.json for Perfetto)";

constexpr unsigned n = 64;  // one small block
constexpr size_t size_bytes = n * sizeof(unsigned);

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
  unsigned rounds, steps;  // each branch of each round has `steps` kernels
  unsigned *h_in, *h_out, *d_data, *d_left, *d_right;
  hipStream_t stream;
  hipEvent_t forked, joined;
};

// Queues the work. The very same calls run it, or record it if the stream is being captured.
void enqueue(const Work& w, hipStream_t side) {
  HIP_CHECK(hipMemcpyAsync(w.d_data, w.h_in, size_bytes, hipMemcpyHostToDevice, w.stream));
  for (unsigned round = 0; round < w.rounds; ++round) {
    spread<<<1, n, 0, w.stream>>>(w.d_data, w.d_left, w.d_right);
    HIP_CHECK_LAUNCH();
    // The fork. In a capture, this wait also draws the side stream into it.
    HIP_CHECK(hipEventRecord(w.forked, w.stream));
    HIP_CHECK(hipStreamWaitEvent(side, w.forked, 0));
    for (unsigned k = 0; k < w.steps; ++k) {
      step<<<1, n, 0, w.stream>>>(w.d_left, k);
      HIP_CHECK_LAUNCH();
      step<<<1, n, 0, side>>>(w.d_right, k + 1);
      HIP_CHECK_LAUNCH();
    }
    // The join. A capture can only end when every fork has been joined.
    HIP_CHECK(hipEventRecord(w.joined, side));
    HIP_CHECK(hipStreamWaitEvent(w.stream, w.joined, 0));
    combine<<<1, n, 0, w.stream>>>(w.d_data, w.d_left, w.d_right);
    HIP_CHECK_LAUNCH();
  }
  HIP_CHECK(hipMemcpyAsync(w.h_out, w.d_data, size_bytes, hipMemcpyDeviceToHost, w.stream));
}

// The baseline.
void call_by_call(const Work& w, hipStream_t side) {
  enqueue(w, side);
  HIP_CHECK(hipStreamSynchronize(w.stream));
}

// Nothing runs here. The graph keeps the addresses and kernel arguments, but not the data.
hipGraph_t capture(const Work& w) {
  // Before ROCm 5.5 a forked stream stays in capture mode, so make one for this capture alone.
  hipStream_t side;
  HIP_CHECK(hipStreamCreateWithFlags(&side, hipStreamNonBlocking));
  hipGraph_t graph = nullptr;
  HIP_CHECK(hipStreamBeginCapture(w.stream, hipStreamCaptureModeGlobal));
  enqueue(w, side);
  HIP_CHECK(hipStreamEndCapture(w.stream, &graph));
  HIP_CHECK(hipStreamDestroy(side));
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

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  Work w{};
  w.rounds = run.count("--rounds");
  w.steps = run.count("--steps");
  // Everything is allocated first, since a capture forbids it.
  hipStream_t side;
  for (auto* h : {&w.h_in, &w.h_out}) HIP_CHECK(hipHostMalloc(h, size_bytes));
  for (auto* d : {&w.d_data, &w.d_left, &w.d_right}) HIP_CHECK(hipMalloc(d, size_bytes));
  for (auto* s : {&w.stream, &side}) HIP_CHECK(hipStreamCreateWithFlags(s, hipStreamNonBlocking));
  for (auto* e : {&w.forked, &w.joined})
    HIP_CHECK(hipEventCreateWithFlags(e, hipEventDisableTiming));

  const lesson::HostTimer timer;
  hipGraph_t graph = capture(w);
  hipGraphExec_t executable = nullptr;
  HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  size_t nodes = 0;
  HIP_CHECK(hipGraphGetNodes(graph, nullptr, &nodes));
  const double making_ms = timer.elapsed_ms();

  unsigned next_input = 1;
  const auto reset = [&] {  // new input for every run, which a replay must pick up
    for (unsigned i = 0; i < n; ++i) w.h_in[i] = next_input++;
    for (unsigned i = 0; i < n; ++i) w.h_out[i] = 0;
  };
  const auto check = [&](const std::string& name) {
    lesson::verify(name, w.h_out, n, [&](size_t i) { return reference(w, w.h_in[i]); });
  };
  lesson::Comparison compare(run, reset, check);
  compare.add("call by call", [&] { call_by_call(w, side); });
  compare.add("graph", [&] { replay(executable, w.stream); });
  const std::string kernels = std::to_string(w.rounds * (2 * w.steps + 2));
  compare.print("launches", kernels + " tiny kernels on two streams",
                {{w.stream, "main"}, {side, "side"}});
  std::printf("\nThe graph has %zu nodes, and was made in %.2f ms\n", nodes, making_ms);

  HIP_CHECK(hipGraphExecDestroy(executable));
  HIP_CHECK(hipGraphDestroy(graph));
  for (hipEvent_t event : {w.forked, w.joined}) HIP_CHECK(hipEventDestroy(event));
  for (hipStream_t stream : {w.stream, side}) HIP_CHECK(hipStreamDestroy(stream));
  for (unsigned* d_array : {w.d_data, w.d_left, w.d_right}) HIP_CHECK(hipFree(d_array));
  for (unsigned* h_array : {w.h_in, w.h_out}) HIP_CHECK(hipHostFree(h_array));
  return run.finish();
}
