// Lesson 08, going further: notice a stuck kernel, cancel it, and carry on.
//
// HIP cannot kill a kernel, nor take queued work out of a stream. A kernel ends only by returning,
// so every kernel here looks at a flag that asks it to. One that does not look cannot be stopped.
#include <hip/hip_runtime.h>

#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "lesson.hpp"

namespace {

constexpr unsigned last_resort_ms = 20000;

enum Outcome : unsigned { skipped, finished, cancelled };

struct Job {
  unsigned start;
  unsigned steps = 0;
  Outcome outcome = skipped;
};

// The Collatz rule. It leads from every start tried so far to 1, but from 0 only to 0.
__host__ __device__ unsigned collatz(unsigned x) { return x % 2 == 0 ? x / 2 : 3 * x + 1; }

__global__ void count_steps(Job* job, const unsigned* cancel) {
  // This first look is what cancels the kernels that are queued behind a stuck one.
  if (threadIdx.x != 0 || lesson::load_acquire(cancel)) return;
  const lesson::Deadline deadline(last_resort_ms);  // in case the host has stopped watching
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

// A stream cannot be asked what it holds, so an event follows each kernel.
struct Launch {
  Job* job;
  lesson::Event ended{};
};

// The jobs whose kernels have not ended, oldest first.
std::vector<const Job*> in_flight(const std::vector<Launch>& launches) {
  std::vector<const Job*> jobs;
  for (const Launch& launch : launches) {
    const hipError_t status = hipEventQuery(launch.ended);
    if (status == hipErrorNotReady) {
      jobs.push_back(launch.job);
    } else {
      HIP_CHECK(status);
    }
  }
  (void)hipGetLastError();  // before ROCm 7, "not ready" is stored like an error
  return jobs;
}

// Polls until every kernel has ended, or none has for `limit_ms`. Returns what is still in flight.
std::vector<const Job*> watch(const std::vector<Launch>& launches, unsigned limit_ms) {
  lesson::Deadline deadline(limit_ms);
  for (size_t before = launches.size();;) {
    const bool late = deadline.passed();
    std::vector<const Job*> jobs = in_flight(launches);
    if (jobs.empty() || (late && jobs.size() == before)) return jobs;
    if (jobs.size() < before) deadline = lesson::Deadline(limit_ms);
    before = jobs.size();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

// Runs jobs in a new stream, under watch. Returns the jobs that were in flight if it had to cancel.
std::vector<const Job*> run_watched(const std::vector<Job*>& jobs, unsigned limit_ms) {
  // The flag belongs to this stream and is never lowered, so old work cannot come back to life.
  const lesson::PinnedArray<unsigned> cancel(1, hipHostMallocCoherent | hipHostMallocMapped);
  const lesson::Stream stream(hipStreamNonBlocking);
  cancel[0] = 0;
  std::vector<Launch> launches;
  launches.reserve(jobs.size());
  for (Job* job : jobs) launches.push_back({job});
  for (const Launch& launch : launches) {
    hipLaunchKernelGGL(count_steps, 1, 64, 0, stream, launch.job, cancel.get());
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipEventRecord(launch.ended, stream));
  }

  std::vector<const Job*> stuck = watch(launches, limit_ms);
  if (!stuck.empty()) lesson::store_release(cancel, 1);
  // Destroying the stream or freeing the flag would wait without limit, so poll here too.
  if (!watch(launches, last_resort_ms).empty()) {
    lesson::stop(lesson::exit_failed, "A kernel ignores its flag. HIP cannot stop it.");
  }
  return stuck;
}

// Gives up on a job that was cancelled, and tries those that were skipped again.
void run_all(lesson::Run& run, std::vector<Job*> jobs, unsigned limit_ms) {
  const char* outcomes[] = {"skipped", "finished", "cancelled"};
  lesson::Table table("jobs", "What became of each kernel", {"stream", "start", "outcome"});
  // The limit grows, in case it was the machine that was slow.
  for (int stream = 1; !jobs.empty(); ++stream, limit_ms *= 2) {
    std::string list;
    for (const Job* job : run_watched(jobs, limit_ms)) {
      list += (list.empty() ? "" : ", ") + std::to_string(job->start);
    }
    run.notice(list.empty()
                   ? lesson::format("Stream %d ran to its end.", stream)
                   : lesson::format("Stream %d made no progress for %u ms and was cancelled. In "
                                    "flight, oldest first: the jobs that start from %s.",
                                    stream, limit_ms, list.c_str()));
    std::vector<Job*> again;
    for (Job* job : jobs) {
      table.add({stream, job->start, outcomes[job->outcome]});
      if (job->outcome == skipped) again.push_back(job);
    }
    jobs = again;
  }
  run.print(table);
}

void check(const Job& job) {
  unsigned steps = 0;
  for (unsigned x = job.start; x > 1; x = collatz(x)) ++steps;
  lesson::require(job.outcome == (job.start == 0 ? cancelled : finished) && job.steps == steps,
                  lesson::format("only 0 is cancelled, and %u takes %u steps", job.start, steps));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Notices a stuck kernel, cancels it, and carries on in a new stream.",
      {lesson::count_option("--limit", "ms without progress that count as stuck", 200, 2000)});

  const std::vector<unsigned> starts = {27, 97, 0, 871, 6171};
  const lesson::PinnedArray<Job> h_jobs(starts.size(), hipHostMallocCoherent | hipHostMallocMapped);
  std::vector<Job*> jobs;
  for (size_t k = 0; k < starts.size(); ++k) {
    h_jobs[k] = Job{starts[k]};
    jobs.push_back(h_jobs + k);
  }

  run_all(run, jobs, run.count("--limit"));
  for (const Job* job : jobs) check(*job);
  run.notice("The stuck kernel ended because it looked at the flag. HIP cannot kill a kernel.");
  return run.finish();
}
