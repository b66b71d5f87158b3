// Lesson 05: events.
//
// An event is a marker in a stream. It completes when the stream gets there. The host can ask it
// when that was, and another stream can wait for it without holding up the host.
#include <hip/hip_runtime.h>

#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

__global__ void kernel_a(double* x, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) x[i] += 1;
}

// Reads x, so it must come after kernel A, and before the next upload of x.
__global__ void kernel_b(const double* x, double* y, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

// Each iteration uploads x and y, runs A and B, and downloads x and y.
struct Job {
  double *h_x, *h_y, *d_x, *d_y;
  size_t n, size_bytes;
  int iterations;
};

void launch_a(const Job& j, hipStream_t stream) {
  hipLaunchKernelGGL(kernel_a, lesson::blocks_for(j.n, 256), 256, 0, stream, j.d_x, j.n);
  HIP_CHECK_LAUNCH();
}

void launch_b(const Job& j, hipStream_t stream) {
  hipLaunchKernelGGL(kernel_b, lesson::blocks_for(j.n, 256), 256, 0, stream, j.d_x, j.d_y, j.n);
  HIP_CHECK_LAUNCH();
}

// Times an upload and kernel A on the device, and shows what a host clock makes of them.
void time_with_events(lesson::Run& run, const Job& j, hipStream_t stream) {
  hipEvent_t start, stop;
  HIP_CHECK(hipEventCreate(&start));
  HIP_CHECK(hipEventCreate(&stop));

  lesson::Samples on_host, on_device;
  bool done_at_once = false;
  for (int round = 0; round <= run.repeat(); ++round) {
    lesson::fill_input(j.h_x, j.n);
    const lesson::HostTimer timer;
    HIP_CHECK(hipEventRecord(start, stream));
    HIP_CHECK(hipMemcpyAsync(j.d_x, j.h_x, j.size_bytes, hipMemcpyHostToDevice, stream));
    launch_a(j, stream);
    HIP_CHECK(hipEventRecord(stop, stream));
    on_host.add(timer.elapsed_ms());

    const hipError_t status = hipEventQuery(stop);  // asks, and does not wait
    if (status != hipErrorNotReady) HIP_CHECK(status);
    done_at_once = status == hipSuccess;

    float elapsed_ms = 0;
    HIP_CHECK(hipEventSynchronize(stop));  // an event has no time until it has completed
    HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));
    on_device.add(elapsed_ms);
    HIP_CHECK(hipMemcpy(j.h_x, j.d_x, j.size_bytes, hipMemcpyDeviceToHost));
    lesson::verify("timing", j.h_x, j.n, [](size_t i) { return lesson::input(i) + 1; });
  }
  HIP_CHECK(hipEventDestroy(start));
  HIP_CHECK(hipEventDestroy(stop));

  lesson::Table table("timing", "One upload and kernel A",
                      {"clock", "median ms", "min ms", "max ms"});
  table.add("host, without waiting", on_host);
  table.add("events", on_device);
  run.print(table);
  run.notice(std::string("The host's clock saw only the queueing. Right after it, hipEventQuery ") +
             (done_at_once ? "found the work done already." : "answered hipErrorNotReady."));
}

// The baseline: one thing at a time.
void sequential(const Job& j) {
  for (int iteration = 0; iteration < j.iterations; ++iteration) {
    HIP_CHECK(hipMemcpy(j.d_x, j.h_x, j.size_bytes, hipMemcpyHostToDevice));
    HIP_CHECK(hipMemcpy(j.d_y, j.h_y, j.size_bytes, hipMemcpyHostToDevice));
    launch_a(j, nullptr);
    launch_b(j, nullptr);
    HIP_CHECK(hipMemcpy(j.h_x, j.d_x, j.size_bytes, hipMemcpyDeviceToHost));
    HIP_CHECK(hipMemcpy(j.h_y, j.d_y, j.size_bytes, hipMemcpyDeviceToHost));
  }
}

// A stream for each vector. The host keeps them in order, and can do nothing else meanwhile.
void host_waits(const Job& j, hipStream_t x_stream, hipStream_t y_stream) {
  for (int iteration = 0; iteration < j.iterations; ++iteration) {
    HIP_CHECK(hipMemcpyAsync(j.d_x, j.h_x, j.size_bytes, hipMemcpyHostToDevice, x_stream));
    HIP_CHECK(hipMemcpyAsync(j.d_y, j.h_y, j.size_bytes, hipMemcpyHostToDevice, y_stream));
    launch_a(j, x_stream);
    HIP_CHECK(hipStreamSynchronize(x_stream));  // hazard 1: B must not read x before A wrote it
    launch_b(j, y_stream);
    HIP_CHECK(hipMemcpyAsync(j.h_x, j.d_x, j.size_bytes, hipMemcpyDeviceToHost, x_stream));
    HIP_CHECK(hipMemcpyAsync(j.h_y, j.d_y, j.size_bytes, hipMemcpyDeviceToHost, y_stream));
    HIP_CHECK(hipStreamSynchronize(y_stream));  // hazard 2: the next upload must not overtake B
  }
  HIP_CHECK(hipStreamSynchronize(x_stream));
}

// The same two hazards, closed on the device. The host queues every iteration without a pause.
void streams_wait(const Job& j, hipStream_t x_stream, hipStream_t y_stream) {
  hipEvent_t a_done, b_done;  // these only order work, so they need no time stamp
  HIP_CHECK(hipEventCreateWithFlags(&a_done, hipEventDisableTiming));
  HIP_CHECK(hipEventCreateWithFlags(&b_done, hipEventDisableTiming));
  for (int iteration = 0; iteration < j.iterations; ++iteration) {
    HIP_CHECK(hipMemcpyAsync(j.d_x, j.h_x, j.size_bytes, hipMemcpyHostToDevice, x_stream));
    launch_a(j, x_stream);
    HIP_CHECK(hipEventRecord(a_done, x_stream));
    HIP_CHECK(hipMemcpyAsync(j.h_x, j.d_x, j.size_bytes, hipMemcpyDeviceToHost, x_stream));

    HIP_CHECK(hipMemcpyAsync(j.d_y, j.h_y, j.size_bytes, hipMemcpyHostToDevice, y_stream));
    HIP_CHECK(hipStreamWaitEvent(y_stream, a_done, 0));  // hazard 1
    launch_b(j, y_stream);
    HIP_CHECK(hipEventRecord(b_done, y_stream));
    HIP_CHECK(hipMemcpyAsync(j.h_y, j.d_y, j.size_bytes, hipMemcpyDeviceToHost, y_stream));

    HIP_CHECK(hipStreamWaitEvent(x_stream, b_done, 0));  // hazard 2
  }
  HIP_CHECK(hipDeviceSynchronize());
  HIP_CHECK(hipEventDestroy(a_done));
  HIP_CHECK(hipEventDestroy(b_done));
}

void compare_forms(lesson::Run& run, const Job& pageable, const Job& pinned, hipStream_t x_stream,
                   hipStream_t y_stream) {
  // After k iterations, x has grown by k, and y by (x + 1) + (x + 2) + ... + (x + k).
  const double k = pinned.iterations;
  const lesson::Reference<double> x(pinned.n, [=](double start) { return start + k; });
  const lesson::Reference<double> y(pinned.n,
                                    [=](double start) { return (k + 1) * (start + k / 2); });
  // Results replace the inputs, so restoring the inputs is all the reset that is needed.
  const auto check_and_restore = [&](const Job& j) {
    return [&, j](const std::string& name) {
      lesson::verify(name + ", x", j.h_x, j.n, x);
      lesson::verify(name + ", y", j.h_y, j.n, y);
      for (double* h_data : {j.h_x, j.h_y}) lesson::fill_input(h_data, j.n);
    };
  };
  for (double* h_data : {pageable.h_x, pageable.h_y, pinned.h_x, pinned.h_y}) {
    lesson::fill_input(h_data, pinned.n);
  }
  lesson::Comparison forms(
      run, [] {}, check_and_restore(pinned));
  forms.add(
      "sequential, pageable", [&] { sequential(pageable); }, check_and_restore(pageable));
  forms.add("sequential", [&] { sequential(pinned); });
  forms.add("host waits", [&] { host_waits(pinned, x_stream, y_stream); });
  forms.add("streams wait", [&] { streams_wait(pinned, x_stream, y_stream); });
  forms.measure("forms", lesson::format("%d iterations on two vectors of %zu doubles",
                                        pinned.iterations, pinned.n));
  run.timeline().name_stream(x_stream, "x");
  run.timeline().name_stream(y_stream, "y");
  forms.record_timeline({"sequential", "host waits", "streams wait"});

  const char* why_not = lesson::on_cpu ? "here copies and kernels share the same few cores."
                                       : "the vectors are small, or the iterations few.";
  forms.notice_gain("sequential", "sequential, pageable", "its memory is pinned (lesson 06).",
                    "this device copies any host memory equally well, or the vectors are small.");
  forms.notice_gain("streams wait", "host waits",
                    "one vector goes up while the other comes down, all the time.", why_not);
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Times work with events, then uses them to order two streams.",
      {lesson::size_option("--size", "size of each vector", {256 * lesson::MiB, 8 * lesson::MiB}),
       lesson::count_option("--iterations", "passes over the vectors", 6, 10000),
       lesson::repeat_option(3), lesson::timeline_option()});
  const size_t n = run.elements<double>({4, 2});
  const int iterations = run.count("--iterations");

  std::vector<double> h_pageable_x(n), h_pageable_y(n);
  const lesson::PinnedArray<double> h_x(n), h_y(n);
  const lesson::DeviceArray<double> d_x(n), d_y(n);
  const lesson::Stream x_stream, y_stream;
  const Job pinned{h_x, h_y, d_x, d_y, n, n * sizeof(double), iterations};
  Job pageable = pinned;
  pageable.h_x = h_pageable_x.data();
  pageable.h_y = h_pageable_y.data();

  time_with_events(run, pinned, x_stream);
  compare_forms(run, pageable, pinned, x_stream, y_stream);
  return run.finish();
}
