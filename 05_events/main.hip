// Lesson 05: events.
//
// An event is a marker in a stream. It completes when the stream gets there. The host can ask it
// when that was, and another stream can wait for it without holding up the host.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Times work with events, then uses them to order two streams.
  --size BYTES           size of each vector (256M, or 8M without a GPU)
  --iterations 1..10000  passes over the vectors (6)
  --repeat 1..100000     timed runs, after one warm-up (3)
  --timeline FILE        write the timeline as FILE.svg, or FILE.json for Perfetto)";

constexpr unsigned block_size = 256;
constexpr size_t max_blocks = 1 << 22;  // AMD GPUs take fewer than 2^32 threads in a grid

__global__ void kernel_a(double* x, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) x[i] += 1;
}

// Reads x, so it must come after kernel A, and before the next upload of x.
__global__ void kernel_b(const double* x, double* y, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) y[i] += x[i];
}

// Each iteration uploads x and y, runs A and B, and downloads x and y.
struct Job {
  double *h_x, *h_y, *d_x, *d_y;
  size_t n, size_bytes;
  int iterations;

  unsigned blocks() const { return std::min((n + block_size - 1) / block_size, max_blocks); }
};

void launch_a(const Job& j, hipStream_t stream) {
  kernel_a<<<j.blocks(), block_size, 0, stream>>>(j.d_x, j.n);
  HIP_CHECK_LAUNCH();
}

void launch_b(const Job& j, hipStream_t stream) {
  kernel_b<<<j.blocks(), block_size, 0, stream>>>(j.d_x, j.d_y, j.n);
  HIP_CHECK_LAUNCH();
}

// Times an upload and kernel A on the device, and shows what a host clock makes of them.
void time_with_events(lesson::Table& table, const Job& j, hipStream_t stream) {
  hipEvent_t start, stop;
  HIP_CHECK(hipEventCreate(&start));
  HIP_CHECK(hipEventCreate(&stop));
  const lesson::HostTimer timer;
  HIP_CHECK(hipEventRecord(start, stream));
  HIP_CHECK(hipMemcpyAsync(j.d_x, j.h_x, j.size_bytes, hipMemcpyHostToDevice, stream));
  launch_a(j, stream);
  HIP_CHECK(hipEventRecord(stop, stream));
  table.add({"host, without waiting", timer.elapsed_ms()});

  float elapsed_ms = 0;
  const hipError_t status = hipEventQuery(stop);  // asks, and does not wait
  if (status != hipErrorNotReady) HIP_CHECK(status);
  HIP_CHECK(hipEventSynchronize(stop));  // an event has no time until it has completed
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));
  table.add({"events", elapsed_ms});
  HIP_CHECK(hipEventDestroy(start));
  HIP_CHECK(hipEventDestroy(stop));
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

// The same two hazards, prevented on the device. The host queues every iteration without a pause.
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

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const size_t n = run.elements<double>({/*on_host=*/4, /*on_device=*/2});
  Job job{nullptr, nullptr, nullptr, nullptr, n, n * sizeof(double), run.count("--iterations")};
  hipStream_t x_stream, y_stream;
  for (double** h_data : {&job.h_x, &job.h_y}) HIP_CHECK(hipHostMalloc(h_data, job.size_bytes));
  for (double** d_data : {&job.d_x, &job.d_y}) HIP_CHECK(hipMalloc(d_data, job.size_bytes));
  for (hipStream_t* stream : {&x_stream, &y_stream}) HIP_CHECK(hipStreamCreate(stream));
  std::vector<double> h_x(n), h_y(n);
  const Job pageable{h_x.data(), h_y.data(), job.d_x, job.d_y, n, job.size_bytes, job.iterations};
  for (double* h_data : {job.h_x, job.h_y, h_x.data(), h_y.data()}) lesson::fill_input(h_data, n);

  run.measure("timing", "One upload and kernel A", {"clock", "median ms"}, [&](auto& table) {
    time_with_events(table, job, x_stream);
    HIP_CHECK(hipMemcpy(job.h_x, job.d_x, job.size_bytes, hipMemcpyDeviceToHost));
    lesson::verify("timing", job.h_x, n, [&](size_t i) { return h_x[i] + 1; });
    std::copy(h_x.begin(), h_x.end(), job.h_x);
  });

  // After k iterations, x has grown by k, and y by (x + 1) + (x + 2) + ... + (x + k).
  const double k = job.iterations;
  const lesson::Reference<double> x(n, [=](double start) { return start + k; });
  const lesson::Reference<double> y(n, [=](double start) { return (k + 1) * (start + k / 2); });
  const auto check_and_restore = [&](const Job& j) {  // the results have replaced the inputs
    return [&, j](const std::string& name) {
      lesson::verify(name + ", x", j.h_x, n, x);
      lesson::verify(name + ", y", j.h_y, n, y);
      for (double* h_data : {j.h_x, j.h_y}) lesson::fill_input(h_data, n);
    };
  };
  lesson::Comparison compare(run, /*reset=*/nullptr, check_and_restore(job));
  auto& baseline = compare.add("sequential, pageable", [&] { sequential(pageable); });
  baseline.check = check_and_restore(pageable);
  baseline.drawn = false;  // it would dwarf the others in the timeline
  compare.add("sequential", [&] { sequential(job); });
  compare.add("host waits", [&] { host_waits(job, x_stream, y_stream); });
  compare.add("streams wait", [&] { streams_wait(job, x_stream, y_stream); });
  compare.print("forms", "Two vectors, up and down again", {{x_stream, "x"}, {y_stream, "y"}});

  for (hipStream_t stream : {x_stream, y_stream}) HIP_CHECK(hipStreamDestroy(stream));
  for (double* d_data : {job.d_x, job.d_y}) HIP_CHECK(hipFree(d_data));
  for (double* h_data : {job.h_x, job.h_y}) HIP_CHECK(hipHostFree(h_data));
  return run.finish();
}
