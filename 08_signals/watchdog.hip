// Lesson 08, going further: notice a stuck kernel, cancel it, and carry on.
//
// HIP cannot kill a kernel, nor take queued work out of a stream. A kernel ends only by returning,
// so every kernel here looks at a flag that asks it to. One that does not look cannot be stopped.
#include <hip/hip_runtime.h>

#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Notices a stuck kernel, cancels it, and carries on in a new stream.
  --limit 1..2000  ms without progress that count as stuck (200))";

constexpr unsigned last_resort_ms = 20000;
constexpr unsigned coherent = hipHostMallocCoherent | hipHostMallocMapped;

enum Outcome : unsigned { skipped, finished, cancelled };

struct Job {
  unsigned start;
  unsigned steps = 0;
  Outcome outcome = skipped;
  hipEvent_t ended = nullptr;  // a stream cannot be asked what it holds, so an event follows it
};

// The Collatz rule. It leads from every start tried so far to 1, but from 0 only to 0.
__host__ __device__ unsigned collatz(unsigned x) { return x % 2 == 0 ? x / 2 : 3 * x + 1; }

__global__ void count_steps(Job* job, const unsigned* cancel, lesson::Timeout last_resort) {
  // This first look is what cancels the kernels that are queued behind a stuck one.
  if (lesson::load_acquire(cancel)) return;
  const auto deadline = last_resort.start();  // in case the host has stopped watching
  unsigned steps = 0;
  for (unsigned x = job->start; x != 1; x = collatz(x)) {
    if (++steps % 1024 != 0) continue;  // a look crosses the link to the host, so keep it rare
    if (lesson::load_acquire(cancel) || deadline.passed()) {
      job->outcome = cancelled;
      return;
    }
    lesson::spin_pause();
  }
  job->steps = steps;
  job->outcome = finished;
}

// How many of the kernels have not ended.
size_t in_flight(const std::vector<Job*>& jobs) {
  size_t count = 0;
  for (const Job* job : jobs) {
    const hipError_t status = hipEventQuery(job->ended);
    if (status == hipErrorNotReady) {
      ++count;
    } else {
      HIP_CHECK(status);
    }
  }
  (void)hipGetLastError();  // before ROCm 7, "not ready" is stored like an error
  return count;
}

// Polls until every kernel has ended, or none has for `limit_ms`. Returns how many are in flight.
size_t watch(const std::vector<Job*>& jobs, unsigned limit_ms) {
  lesson::HostTimer since_progress;
  for (size_t before = jobs.size();;) {
    const bool late = since_progress.elapsed_ms() > limit_ms;
    const size_t left = in_flight(jobs);
    if (left == 0 || (late && left == before)) return left;
    if (left < before) since_progress = {};
    before = left;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

// Runs jobs in a new stream, and cancels them if they get stuck.
void run_watched(const std::vector<Job*>& jobs, unsigned limit_ms) {
  // The flag belongs to this stream and is never lowered, so old work cannot come back to life.
  unsigned* cancel = nullptr;
  hipStream_t stream;
  HIP_CHECK(hipHostMalloc(&cancel, sizeof(unsigned), coherent));
  HIP_CHECK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  *cancel = 0;
  const lesson::Timeout last_resort(last_resort_ms);
  for (Job* job : jobs) {
    count_steps<<<1, 1, 0, stream>>>(job, cancel, last_resort);
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipEventRecord(job->ended, stream));
  }

  if (const size_t stuck = watch(jobs, limit_ms)) {
    std::printf("No progress for %u ms: cancelling %zu kernels\n", limit_ms, stuck);
    lesson::store_release(cancel, 1);
  }
  // Destroying the stream or freeing the flag would wait without limit, so poll here too.
  lesson::require(watch(jobs, last_resort_ms) == 0, "the kernels obey their flag");
  HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipHostFree(cancel));
}

// Gives up on a job that was cancelled, and tries those that were skipped again.
lesson::Table run_all(std::vector<Job*> jobs, unsigned limit_ms) {
  const char* outcomes[] = {"skipped", "finished", "cancelled"};
  lesson::Table table("jobs", "What became of each kernel", {"stream", "start", "outcome"});
  // The limit grows, in case it was the machine that was slow.
  for (int stream = 1; !jobs.empty(); ++stream, limit_ms *= 2) {
    run_watched(jobs, limit_ms);
    std::vector<Job*> again;
    for (Job* job : jobs) {
      table.add({stream, job->start, outcomes[job->outcome]});
      if (job->outcome == skipped) again.push_back(job);
    }
    jobs = again;
  }
  return table;
}

bool is_right(const Job& job) {
  unsigned steps = 0;
  for (unsigned x = job.start; x > 1; x = collatz(x)) ++steps;
  return job.outcome == (job.start == 0 ? cancelled : finished) && job.steps == steps;
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  std::vector<Job*> jobs;
  for (const unsigned start : {27, 97, 0, 871, 6171}) {  // the job that starts from 0 never ends
    Job* job = nullptr;
    HIP_CHECK(hipHostMalloc(&job, sizeof(Job), coherent));
    *job = Job{start};
    HIP_CHECK(hipEventCreateWithFlags(&job->ended, hipEventDisableTiming));
    jobs.push_back(job);
  }

  run.print(run_all(jobs, run.count("--limit")));
  for (Job* job : jobs) {
    lesson::require(is_right(*job), "only the job from 0 is cancelled, and the others count right");
    HIP_CHECK(hipEventDestroy(job->ended));
    HIP_CHECK(hipHostFree(job));
  }
  return run.finish();
}
