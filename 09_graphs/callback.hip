// Lesson 09, going further: host code as a step in a stream.
//
// A callback is a host function that the runtime calls when the stream reaches it. The stream
// stands still until it returns, so it can work on data between a download and an upload.
#include <hip/hip_runtime.h>

#include <string>
#include <thread>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Puts a host function between two pieces of device work.
  --size BYTES        size of the array (64M, or 4M without a GPU)
  --repeat 1..100000  timed runs, after one warm-up (5))";

constexpr unsigned blocks = 256, block_size = 256;

__global__ void double_all(unsigned* data, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) data[i] *= 2;
}

// The callback gets a pointer to this, so it must live until the stream has been waited for.
struct Job {
  size_t n;
  unsigned *h_data = nullptr, *d_data = nullptr;
  hipStream_t stream = nullptr;
  hipError_t status = hipSuccess;
  std::thread::id host_step_thread{};
};

void device_step(const Job& job) {
  const size_t size_bytes = job.n * sizeof(unsigned);
  HIP_CHECK(hipMemcpyAsync(job.d_data, job.h_data, size_bytes, hipMemcpyHostToDevice, job.stream));
  double_all<<<blocks, block_size, 0, job.stream>>>(job.d_data, job.n);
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

// Times how long `queue` holds this thread, and how long the whole job takes.
void time_variant(lesson::Table& table, const std::string& name, void (*queue)(Job&), Job& job) {
  for (size_t i = 0; i < job.n; ++i) job.h_data[i] = i;
  const lesson::HostTimer timer;
  queue(job);
  const double held_ms = timer.elapsed_ms();
  HIP_CHECK(hipStreamSynchronize(job.stream));
  const bool here = job.host_step_thread == std::this_thread::get_id();
  table.add({name, here ? "main thread" : "runtime's thread", held_ms, timer.elapsed_ms()});
  HIP_CHECK(job.status);
  lesson::verify(name, job.h_data, job.n, [](size_t i) { return 2 * (2 * i + 1); });
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  Job job{run.elements<unsigned>({/*on_host=*/1, /*on_device=*/1})};
  HIP_CHECK(hipHostMalloc(&job.h_data, job.n * sizeof(unsigned)));
  HIP_CHECK(hipMalloc(&job.d_data, job.n * sizeof(unsigned)));
  HIP_CHECK(hipStreamCreate(&job.stream));

  const char* title = "Device step, host step, device step";
  run.measure("forms", title, {"variant", "host step on", "held ms", "median ms"},
              [&](auto& table) {
                time_variant(table, "host waits", queue_with_wait, job);
                time_variant(table, "callback", queue_with_callback, job);
              });

  HIP_CHECK(hipStreamDestroy(job.stream));
  HIP_CHECK(hipFree(job.d_data));
  HIP_CHECK(hipHostFree(job.h_data));
  return run.finish();
}
