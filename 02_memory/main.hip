// Lesson 02: device memory and a first real kernel.
//
// The device has memory of its own. Allocate there, upload, launch, download, free.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Converts an array of temperatures on the device.
  --size BYTES        size of the array (400000100, or 40000100 without a GPU)
  --repeat 1..100000  timed runs, after one warm-up (5))";

constexpr unsigned block_size = 256;
constexpr size_t max_blocks = 1 << 22;  // AMD GPUs take fewer than 2^32 threads in a grid
constexpr double tolerance = 1e-6;      // the device may round differently from the host

// A __device__ function can be called from kernels, and not from the host.
__device__ float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }

// A grid-stride loop. Each thread takes one element, and steps on by the size of the whole grid
// for as long as elements are left. So a grid of any size covers any n.
__global__ void convert(const float* celsius, float* fahrenheit, size_t n) {
  // Widen before multiplying: the built-in indices have 32 bits.
  const size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = first; i < n; i += stride) fahrenheit[i] = to_fahrenheit(celsius[i]);
}

// One thread for each element, rounded up to whole blocks, as far as a grid allows.
unsigned grid_size(size_t n) { return std::min((n + block_size - 1) / block_size, max_blocks); }

// The whole life of a small HIP program.
void convert_on_device(const std::vector<float>& h_celsius, std::vector<float>& h_fahrenheit) {
  const size_t n = h_celsius.size(), result_bytes = h_fahrenheit.size() * sizeof(float);

  // d_ marks pointers to device memory. The host may pass them on, but never dereference them.
  float* d_celsius = nullptr;
  float* d_fahrenheit = nullptr;
  HIP_CHECK(hipMalloc(&d_celsius, n * sizeof(float)));
  HIP_CHECK(hipMalloc(&d_fahrenheit, result_bytes));
  // New memory holds anything. hipMemset sets bytes, not elements.
  HIP_CHECK(hipMemset(d_fahrenheit, 0, result_bytes));

  HIP_CHECK(hipMemcpy(d_celsius, h_celsius.data(), n * sizeof(float), hipMemcpyHostToDevice));
  convert<<<grid_size(n), block_size>>>(d_celsius, d_fahrenheit, n);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpy(h_fahrenheit.data(), d_fahrenheit, result_bytes, hipMemcpyDeviceToHost));

  HIP_CHECK(hipFree(d_celsius));
  HIP_CHECK(hipFree(d_fahrenheit));
}

// The same launch, written as a macro. After the grid and the block come the bytes of dynamic
// shared memory and the stream, which <<<>>> lets you leave out, and then the kernel's arguments.
void convert_in_place(float* d_data, size_t n) {
  hipLaunchKernelGGL(convert, grid_size(n), block_size, 0, nullptr, d_data, d_data, n);
  HIP_CHECK_LAUNCH();
}

double expected(size_t i) { return 1.8 * lesson::input(i) + 32; }

// Copying one element takes almost no time of its own, so whatever that copy takes after a launch
// is spent waiting for the kernel.
void time_the_calls(lesson::Run& run, const std::vector<float>& h_celsius) {
  const size_t n = h_celsius.size();
  float *d_data = nullptr, h_first = 0;
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(float)));
  const auto copy_first = [&] {
    HIP_CHECK(hipMemcpy(&h_first, d_data, sizeof(float), hipMemcpyDeviceToHost));
  };

  run.measure(
      "calls", "How long each call holds the host", {"call", "median ms"}, [&](auto& table) {
        HIP_CHECK(hipMemcpy(d_data, h_celsius.data(), n * sizeof(float), hipMemcpyHostToDevice));
        HIP_CHECK(hipDeviceSynchronize());  // start with an idle device
        table.add({"launch", lesson::time_ms([&] { convert_in_place(d_data, n); })});
        table.add({"hipMemcpy of 4 bytes, right after", lesson::time_ms(copy_first)});
        table.add({"hipMemcpy of 4 bytes, device idle", lesson::time_ms(copy_first)});
        lesson::verify("first element", &h_first, 1, expected, tolerance);
      });
  HIP_CHECK(hipFree(d_data));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const size_t n = run.elements<float>({/*on_host=*/2, /*on_device=*/2});

  // The result has a spare block at its end, to prove that no thread writes past element n - 1.
  std::vector<float> h_celsius(n), h_fahrenheit(n + block_size, -1);
  lesson::fill_input(h_celsius.data(), n);
  convert_on_device(h_celsius, h_fahrenheit);
  lesson::verify("convert", h_fahrenheit.data(), n, expected, tolerance);
  lesson::verify("beyond the end", &h_fahrenheit[n], block_size, [](size_t) { return 0; });

  time_the_calls(run, h_celsius);
  return run.finish();
}
