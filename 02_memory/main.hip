// Lesson 02: device memory and a first real kernel.
//
// The device has memory of its own. Allocate there, upload, launch, download, free.
#include <hip/hip_runtime.h>

#include <vector>

#include "lesson.hpp"

namespace {

constexpr unsigned block_size = 256;

// A __device__ function can be called from kernels, and not from the host.
__device__ float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }

// One thread per element.
__global__ void convert(const float* celsius, float* fahrenheit, size_t n) {
  // Widen before multiplying: the built-in indices have 32 bits.
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // The last block is ragged unless n is a multiple of its size. Its spare threads do nothing.
  if (i < n) fahrenheit[i] = to_fahrenheit(celsius[i]);
}

void launch(const float* d_celsius, float* d_fahrenheit, size_t n) {
  const unsigned blocks = (n + block_size - 1) / block_size;  // rounded up
  // Kernel, blocks, threads per block, dynamic shared bytes, stream, and the kernel's arguments.
  hipLaunchKernelGGL(convert, blocks, block_size, 0, nullptr, d_celsius, d_fahrenheit, n);
  HIP_CHECK_LAUNCH();
}

// The whole life of a small HIP program.
void convert_on_device(const std::vector<float>& h_celsius, std::vector<float>& h_fahrenheit) {
  const size_t size_bytes = h_celsius.size() * sizeof(float);
  const size_t result_bytes = h_fahrenheit.size() * sizeof(float);

  // d_ marks pointers to device memory. The host may pass them on, but never dereference them.
  float* d_celsius = nullptr;
  float* d_fahrenheit = nullptr;
  HIP_CHECK(hipMalloc(&d_celsius, size_bytes));
  HIP_CHECK(hipMalloc(&d_fahrenheit, result_bytes));
  // New memory holds anything. hipMemset sets bytes, not elements.
  HIP_CHECK(hipMemset(d_fahrenheit, 0, result_bytes));

  HIP_CHECK(hipMemcpy(d_celsius, h_celsius.data(), size_bytes, hipMemcpyHostToDevice));
  launch(d_celsius, d_fahrenheit, h_celsius.size());
  HIP_CHECK(hipMemcpy(h_fahrenheit.data(), d_fahrenheit, result_bytes, hipMemcpyDeviceToHost));

  HIP_CHECK(hipFree(d_celsius));
  HIP_CHECK(hipFree(d_fahrenheit));
}

// The device may round differently from the host, so allow an error in the last digits.
void check(const char* name, const float* h_fahrenheit, size_t n) {
  lesson::verify(
      name, h_fahrenheit, n, [](size_t i) { return 1.8 * lesson::input(i) + 32; }, 1e-6);
}

// Times each call as the host sees it. Copying one element takes almost no time of its own, so
// whatever that copy takes after a launch is spent waiting for the kernel.
void time_the_calls(lesson::Run& run, const std::vector<float>& h_celsius) {
  const size_t n = h_celsius.size();
  float* d_data = nullptr;
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(float)));

  lesson::Samples launching, copy_when_busy, copy_when_idle;
  for (int round = 0; round <= run.repeat(); ++round) {
    HIP_CHECK(hipMemcpy(d_data, h_celsius.data(), n * sizeof(float), hipMemcpyHostToDevice));
    HIP_CHECK(hipDeviceSynchronize());  // start each round with an idle device

    const lesson::HostTimer launch_timer;
    launch(d_data, d_data, n);
    launching.add(launch_timer.elapsed_ms());

    for (lesson::Samples* copying : {&copy_when_busy, &copy_when_idle}) {
      float h_first = 0;
      const lesson::HostTimer copy_timer;
      HIP_CHECK(hipMemcpy(&h_first, d_data, sizeof(float), hipMemcpyDeviceToHost));
      copying->add(copy_timer.elapsed_ms());
      check("first element", &h_first, 1);
    }
  }
  HIP_CHECK(hipFree(d_data));

  lesson::Table table("calls", "How long each call holds the host",
                      {"call", "median ms", "min ms", "max ms"});
  table.add("launch", launching);
  table.add("hipMemcpy of 4 bytes, right after", copy_when_busy);
  table.add("hipMemcpy of 4 bytes, device idle", copy_when_idle);
  run.print(table);

  const double waited_ms = copy_when_busy.median_ms() - copy_when_idle.median_ms();
  run.notice(waited_ms > 2 * launching.median_ms()
                 ? lesson::format("The launch returned after %.3f ms, with the kernel far from "
                                  "done. The hipMemcpy after it waited %.3f ms for the rest.",
                                  launching.median_ms(), waited_ms)
                 : "The copy hardly waited. Likely reason: this kernel takes about as long as its "
                   "launch. Try a larger --size.");
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "Converts an array of temperatures on the device.",
                  {lesson::size_option("--size", "size of the array", {400'000'100, 40'000'100}),
                   lesson::repeat_option()});
  const size_t n = run.elements<float>({2, 2});

  // The result gets a spare block at its end, to prove that the ragged block stays in bounds.
  std::vector<float> h_celsius(n), h_fahrenheit(n + block_size);
  lesson::fill_input(h_celsius.data(), n);
  lesson::poison(h_fahrenheit.data(), h_fahrenheit.size());

  convert_on_device(h_celsius, h_fahrenheit);
  check("convert", h_fahrenheit.data(), n);
  lesson::verify("beyond the end", &h_fahrenheit[n], block_size, [](size_t) { return 0; });

  const size_t blocks = lesson::blocks_for(n, block_size);
  run.notice(
      lesson::format("%zu elements took %zu blocks of %u threads, which left %zu threads "
                     "of the last block with nothing to do.",
                     n, blocks, block_size, blocks * block_size - n));
  time_the_calls(run, h_celsius);
  return run.finish();
}
