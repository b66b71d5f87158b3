// Lesson 03, going further: ways to wait.
//
// The host can wait for one stream or for the whole device. It can also ask a stream whether it
// is done, and get on with work of its own until it is.
#include <hip/hip_runtime.h>

#include <array>
#include <string>

#include "lesson.hpp"

namespace {

constexpr unsigned n = 64;  // elements in each kernel, which is one block

// Busy work that no compiler can shorten: each step needs the one before.
__host__ __device__ unsigned scramble(unsigned x, int steps) {
  for (int step = 0; step < steps; ++step) x = (x ^ (x >> 15)) * 2654435761u;
  return x;
}

__global__ void scramble_indices(unsigned* out, int steps) {
  out[threadIdx.x] = scramble(threadIdx.x + 1, steps);
}

// One kernel with its own stream and its own result.
struct Task {
  explicit Task(int steps)
      : steps(steps), expected(n, [=](unsigned x) { return scramble(x, steps); }) {}

  void reset() const {
    HIP_CHECK(hipMemsetAsync(d_out, lesson::poison_byte, n * sizeof(unsigned), stream));
    HIP_CHECK(hipStreamSynchronize(stream));
  }
  void launch() const {
    hipLaunchKernelGGL(scramble_indices, 1, n, 0, stream, d_out.get(), steps);
    HIP_CHECK_LAUNCH();
  }
  // hipMemcpy does not wait for a non-blocking stream, so this is right only after a real wait.
  void check(const std::string& name) const {
    std::array<unsigned, n> h_out{};
    HIP_CHECK(hipMemcpy(h_out.data(), d_out, sizeof h_out, hipMemcpyDeviceToHost));
    lesson::verify(name, h_out.data(), n, expected);
  }

  int steps;
  lesson::Reference<unsigned> expected;
  lesson::Stream stream{hipStreamNonBlocking};
  lesson::DeviceArray<unsigned> d_out{n};
};

// Each way to wait returns how many slices of its own work the host got done meanwhile.
using Wait = int (*)(hipStream_t);

int wait_for_stream(hipStream_t stream) {
  HIP_CHECK(hipStreamSynchronize(stream));
  return 0;
}

// Waits for every stream of the current device, and for no other device.
int wait_for_device(hipStream_t) {
  HIP_CHECK(hipDeviceSynchronize());
  return 0;
}

// hipErrorNotReady is an answer, not a failure, so it must not go through HIP_CHECK.
bool is_done(hipStream_t stream) {
  const hipError_t status = hipStreamQuery(stream);
  if (status == hipErrorNotReady) return false;
  HIP_CHECK(status);
  return true;
}

int poll(hipStream_t stream) {
  while (!is_done(stream)) continue;
  return 0;
}

// The host notices the end only between slices, so longer slices mean a later reaction.
int poll_and_work(hipStream_t stream) {
  int slices = 0;
  for (volatile unsigned h_result = 1; !is_done(stream); ++slices) {
    h_result = scramble(h_result, 20'000);
  }
  return slices;
}

// The host needs the short kernel's result only, while a long kernel runs in another stream.
void stream_or_device(lesson::Run& run, const Task& brief, const Task& lengthy) {
  const auto reset = [&] {
    brief.reset();
    lengthy.reset();
  };
  const auto check = [&](const std::string& name) {
    brief.check(name);
    HIP_CHECK(hipStreamSynchronize(lengthy.stream));
    lengthy.check(name);
  };
  const auto launch_both_and = [&](Wait wait) {
    lengthy.launch();
    brief.launch();
    wait(brief.stream);
  };
  lesson::Comparison waits(run, reset, check);
  waits.add("hipDeviceSynchronize", [&] { launch_both_and(wait_for_device); });
  waits.add("hipStreamSynchronize", [&] { launch_both_and(wait_for_stream); });
  waits.measure("scope", "Time until the host has a short kernel's result, beside a long kernel");
  waits.record_timeline();
  waits.notice_gain("hipStreamSynchronize", "hipDeviceSynchronize",
                    "it does not wait for the long kernel in the other stream.",
                    "the long kernel is too short, or the two did not run side by side.");
}

// A tiny kernel takes no time of its own, so its round trip is the latency of launch and wait.
void block_or_poll(lesson::Run& run, const Task& tiny, const Task& lengthy) {
  struct Way {
    const char* name;
    Wait wait;
    lesson::Samples latency{}, long_run{};
    int slices = 0;
  };
  Way ways[] = {{"hipStreamSynchronize", wait_for_stream},
                {"hipDeviceSynchronize", wait_for_device},
                {"hipStreamQuery", poll},
                {"hipStreamQuery + work", poll_and_work}};
  const auto round_trip_ms = [](const Task& task, Way& way) {
    task.reset();
    const lesson::HostTimer timer;
    task.launch();
    way.slices = way.wait(task.stream);
    const double elapsed_ms = timer.elapsed_ms();
    task.check(way.name);
    return elapsed_ms;
  };
  for (int round = 0; round <= run.repeat(); ++round) {
    for (Way& way : ways) way.latency.add(round_trip_ms(tiny, way));
    for (Way& way : ways) way.long_run.add(round_trip_ms(lengthy, way));
  }

  lesson::Table table("ways", "Launching and waiting: a tiny kernel's latency, then a long kernel",
                      {"wait", "median us", "min us", "max us", "long ms", "host slices"});
  for (const Way& way : ways) {
    table.add({way.name, 1e3 * way.latency.median_ms(), 1e3 * way.latency.min_ms(),
               1e3 * way.latency.max_ms(), way.long_run.median_ms(), way.slices});
  }
  run.print(table);
  run.notice(lesson::format(
      "While polling, the host did %d slices of its own work during the long kernel. A blocked "
      "host does none. The price is latency: %.1f us against %.1f us when blocking, and %.1f us "
      "when polling with nothing in between.",
      ways[3].slices, 1e3 * ways[3].latency.median_ms(), 1e3 * ways[0].latency.median_ms(),
      1e3 * ways[2].latency.median_ms()));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "Compares waiting for a stream, waiting for the device, and polling.",
                  {lesson::count_option("--steps", "work per thread in the long kernel",
                                        {400'000, 50'000}, 10'000'000),
                   lesson::repeat_option(21), lesson::timeline_option()});
  const int steps = run.count("--steps");
  const Task tiny(1), brief(steps / 10 + 1), lengthy(steps);

  stream_or_device(run, brief, lengthy);
  block_or_poll(run, tiny, lengthy);
  return run.finish();
}
