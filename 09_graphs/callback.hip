// Lesson 09, going further: host code as a step in a stream.
//
// A callback is a host function that the runtime calls when the stream reaches it. The stream
// stands still until it returns, so it can work on data between a download and an upload.
#include <hip/hip_runtime.h>

#include <string>
#include <thread>

#include "lesson.hpp"

namespace {

__global__ void double_all(unsigned* data, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) data[i] *= 2;
}

// The callback gets a pointer to this, so it must live until the stream has been waited for.
struct Job {
  size_t n;
  lesson::PinnedArray<unsigned> h_data{n};
  lesson::DeviceArray<unsigned> d_data{n};
  lesson::Stream stream{};
  hipError_t status = hipSuccess;
  std::thread::id host_step_thread{};
};

void device_step(const Job& job) {
  const size_t size_bytes = job.n * sizeof(unsigned);
  HIP_CHECK(hipMemcpyAsync(job.d_data, job.h_data, size_bytes, hipMemcpyHostToDevice, job.stream));
  hipLaunchKernelGGL(double_all, 256, 256, 0, job.stream, job.d_data.get(), job.n);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpyAsync(job.h_data, job.d_data, size_bytes, hipMemcpyDeviceToHost, job.stream));
}

// Stands for a step that only the host can take.
void host_step(Job& job) {
  for (size_t i = 0; i < job.n; ++i) job.h_data[i] += 1;
  job.host_step_thread = std::this_thread::get_id();
}

// The baseline: this thread waits, and takes the step itself.
void queue_with_wait(Job& job) {
  device_step(job);
  HIP_CHECK(hipStreamSynchronize(job.stream));
  host_step(job);
  device_step(job);
}

// No HIP call may go in here. This is the runtime's own thread, and the stream is waiting for it:
// a call that waited for the stream, or for that thread, would be waiting for itself.
void on_downloaded(hipStream_t /*stream*/, hipError_t status, void* user_data) {
  Job& job = *static_cast<Job*>(user_data);
  job.status = status;  // left for the main thread to act on
  if (status == hipSuccess) host_step(job);
}

// hipLaunchHostFunc is the newer call for this, but does not link before ROCm 5.4.
void queue_with_callback(Job& job) {
  device_step(job);
  HIP_CHECK(hipStreamAddCallback(job.stream, on_downloaded, &job, 0));
  device_step(job);
}

// Times how long `queue` holds this thread, and how long the whole job takes. Returns the first.
double time_form(lesson::Run& run, lesson::Table& table, const std::string& name,
                 void (*queue)(Job&), Job& job) {
  lesson::Samples held, total;
  for (int round = 0; round <= run.repeat(); ++round) {
    lesson::fill_input(job.h_data.get(), job.n);
    const lesson::HostTimer timer;
    queue(job);
    held.add(timer.elapsed_ms());
    HIP_CHECK(hipStreamSynchronize(job.stream));
    total.add(timer.elapsed_ms());
    HIP_CHECK(job.status);
    lesson::verify(name, job.h_data.get(), job.n,
                   [](size_t i) { return 2 * (2 * lesson::input(i) + 1); });
  }
  const bool here = job.host_step_thread == std::this_thread::get_id();
  table.add({name, here ? "main thread" : "runtime's thread", held.median_ms(), total.median_ms(),
             total.min_ms(), total.max_ms()});
  return held.median_ms();
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Puts a host function between two pieces of device work.",
      {lesson::size_option("--size", "size of the array", {64 * lesson::MiB, 4 * lesson::MiB}),
       lesson::repeat_option()});
  Job job{run.elements<unsigned>({1, 1})};

  lesson::Table table("forms", "Device step, host step, device step",
                      {"variant", "host step on", "held ms", "median ms", "min ms", "max ms"});
  const double wait_ms = time_form(run, table, "host waits", queue_with_wait, job);
  const double callback_ms = time_form(run, table, "callback", queue_with_callback, job);
  run.print(table);

  run.notice(lesson::format(
      "The main thread was held for %.3f ms with the callback and %.3f ms without. %s", callback_ms,
      wait_ms,
      callback_ms < wait_ms / 2
          ? "A callback does not shorten the job; it frees the thread."
          : "No real gain: the steps are tiny, or the threads share a core."));
  return run.finish();
}
