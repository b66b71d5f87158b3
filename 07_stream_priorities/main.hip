// Lesson 07: let an urgent kernel jump the queue.
//
// A kernel with many blocks keeps the device full for a long time. Whenever one of its blocks
// ends, the device chooses which waiting block goes next, and a stream's priority sways the choice.
#include <hip/hip_runtime.h>

#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "lesson.hpp"

namespace {

constexpr unsigned block_size = 256;

// Arithmetic that takes as long as we like, and that no compiler can shorten.
__host__ __device__ unsigned scramble(unsigned x, int steps) {
  for (int step = 0; step < steps; ++step) x = (x ^ (x >> 15)) * 2654435761u + 1;
  return x;
}

// Each block adds up one number.
__global__ void sum_blocks(unsigned* sums, int steps) {
  atomicAdd(&sums[blockIdx.x], scramble(threadIdx.x, steps) * (blockIdx.x + 1));
}

struct Job {
  unsigned blocks;
  int steps;
  lesson::DeviceArray<unsigned> d_sums{blocks};
};

void launch(const Job& job, hipStream_t stream) {
  hipLaunchKernelGGL(sum_blocks, job.blocks, block_size, 0, stream, job.d_sums.get(), job.steps);
  HIP_CHECK_LAUNCH();
}

// One way to run the urgent kernel.
struct Trial {
  std::string name;
  int priority;
  bool device_full;
  hipStream_t stream = nullptr;
  lesson::Samples latency{};
};

// The time from launching the urgent kernel until the host knows that it is done.
double urgent_latency_ms(const Trial& trial, const Job& urgent, const Job& bulk,
                         hipStream_t bulk_stream) {
  if (trial.device_full) launch(bulk, bulk_stream);
  std::this_thread::sleep_for(std::chrono::milliseconds(1));  // the bulk job's head start

  const lesson::HostTimer timer;
  launch(urgent, trial.stream);
  HIP_CHECK(hipStreamSynchronize(trial.stream));  // this stream only: the bulk job may run on
  const double elapsed_ms = timer.elapsed_ms();

  HIP_CHECK(hipStreamSynchronize(bulk_stream));
  return elapsed_ms;
}

// A smaller number is more urgent, so `greatest` is below `least`. Normal is always 0.
std::vector<Trial> create_trials() {
  int least = 0, greatest = 0;
  HIP_CHECK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  std::vector<Trial> trials = {{"normal", 0, true},
                               {"low", least, true},
                               {"high", greatest, true},
                               {"idle device", 0, false}};
  for (Trial& trial : trials) {
    HIP_CHECK(hipStreamCreateWithPriority(&trial.stream, hipStreamNonBlocking, trial.priority));
    HIP_CHECK(hipStreamGetPriority(trial.stream, &trial.priority));  // what was really granted
  }
  return trials;
}

void clear(const Job& job) {
  HIP_CHECK(hipMemset(job.d_sums, 0, job.blocks * sizeof(unsigned)));
  HIP_CHECK(hipDeviceSynchronize());  // non-blocking streams do not wait for hipMemset
}

void check(const std::string& name, const Job& job) {
  std::vector<unsigned> h_sums(job.blocks);
  HIP_CHECK(
      hipMemcpy(h_sums.data(), job.d_sums, job.blocks * sizeof(unsigned), hipMemcpyDeviceToHost));
  unsigned sum = 0;
  for (unsigned thread = 0; thread < block_size; ++thread) sum += scramble(thread, job.steps);
  lesson::verify(name, h_sums.data(), job.blocks,
                 [=](unsigned block) { return sum * (block + 1); });
}

void time_trials(lesson::Run& run, std::vector<Trial>& trials, const Job& urgent, const Job& bulk) {
  const lesson::Stream bulk_stream(hipStreamNonBlocking);
  const auto latency_ms = [&](const Trial& trial) {
    return urgent_latency_ms(trial, urgent, bulk, bulk_stream);
  };
  const auto verified = [&](const Trial& trial, const auto& work) {
    clear(urgent);
    clear(bulk);
    work();
    check(trial.name + ", urgent kernel", urgent);
    if (trial.device_full) check(trial.name + ", bulk job", bulk);
  };
  for (int round = 0; round <= run.repeat(); ++round) {
    for (Trial& trial : trials) verified(trial, [&] { trial.latency.add(latency_ms(trial)); });
  }

  lesson::Timeline& timeline = run.timeline();
  timeline.group("The urgent kernel at normal and at high priority");
  timeline.name_stream(bulk_stream, "bulk");
  for (const Trial& trial : {trials[0], trials[2]}) {
    timeline.name_stream(trial.stream, "urgent");
    verified(trial, [&] { timeline.record(trial.name, [&] { latency_ms(trial); }); });
  }
}

void report(lesson::Run& run, const std::vector<Trial>& trials) {
  const Trial &normal = trials[0], &low = trials[1], &high = trials[2], &idle = trials[3];
  const double normal_ms = normal.latency.median_ms();
  lesson::Table table("latency", "An urgent kernel, behind a bulk job of normal priority",
                      {"variant", "priority", "median ms", "min ms", "max ms", "speed-up"});
  for (const Trial& t : trials) {
    table.add({t.name, t.priority, t.latency.median_ms(), t.latency.min_ms(), t.latency.max_ms(),
               normal_ms / t.latency.median_ms()});
  }
  run.print(table);

  run.notice(lesson::format("Priorities here run from %d (least) to %d (greatest).%s", low.priority,
                            high.priority, low.priority == 0 ? " So 'low' is just normal." : ""));
  const double gain = normal_ms / high.latency.median_ms();
  const char* reason =
      high.priority == normal.priority ? "No real gain: this runtime has a single priority."
      : gain > 2 ? "It took the next free place, ahead of the bulk job's waiting blocks."
      : normal_ms < 4 * idle.latency.median_ms()
          ? "No real gain: the bulk job hardly delayed it even at normal priority."
          : "No real gain: this runtime ignores priorities, or no block ended soon enough.";
  run.notice(lesson::format("At high priority the urgent kernel was done %.1fx as soon. %s", gain,
                            reason));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Times an urgent kernel behind a full device, at each stream priority.",
      {lesson::count_option("--blocks", "bulk blocks per compute unit", {4096, 256}, 16384),
       lesson::count_option("--steps", "compute per thread of the bulk job", {1000, 200}, 1000000),
       lesson::repeat_option(), lesson::timeline_option()});

  const Job urgent{1, 10};
  const Job bulk{static_cast<unsigned>(run.count("--blocks") * run.device().multiProcessorCount),
                 run.count("--steps")};
  std::vector<Trial> trials = create_trials();

  time_trials(run, trials, urgent, bulk);
  report(run, trials);

  for (const Trial& trial : trials) HIP_CHECK(hipStreamDestroy(trial.stream));
  return run.finish();
}
