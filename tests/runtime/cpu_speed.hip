// Times two kernels on the CPU backend against plain host loops, and prints the medians as JSON.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

namespace {

constexpr unsigned block_size = 256;
constexpr unsigned saxpy_count = 1U << 24;
constexpr unsigned reduction_count = 1U << 20;
constexpr int rounds = 11;

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "cpu_speed: %s\n", what);
  std::exit(1);
}

void check(hipError_t status) { require(status == hipSuccess, hipGetErrorString(status)); }

__global__ void saxpy(float a, const float* x, float* y, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = a * x[i] + y[i];
}

__global__ void reduce(const float* input, float* block_sums) {
  __shared__ float partial[block_size];
  partial[threadIdx.x] = input[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (unsigned stride = block_size / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) block_sums[blockIdx.x] = partial[0];
}

__attribute__((noinline)) void saxpy_loop(float a, const float* x, float* y, unsigned count) {
  for (unsigned i = 0; i < count; ++i) y[i] = a * x[i] + y[i];
}

__attribute__((noinline)) void reduction_loop(const float* input, float* sum) {
  float total = 0;
  for (unsigned i = 0; i < reduction_count; ++i) total += input[i];
  *sum = total;
}

class Timings {
 public:
  template <class Work>
  void add(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    check(hipGetLastError());
    check(hipDeviceSynchronize());
    const auto elapsed = std::chrono::steady_clock::now() - start;
    times_ms_.push_back(std::chrono::duration<double, std::milli>(elapsed).count());
  }

  // The first round only warms up.
  double median_ms() {
    std::sort(times_ms_.begin() + 1, times_ms_.end());
    return times_ms_[1 + (times_ms_.size() - 1) / 2];
  }

 private:
  std::vector<double> times_ms_;
};

// Managed, so that kernels and loops work on the same kind of pages.
float* make_array(unsigned count, unsigned period) {
  float* array = nullptr;
  check(hipMallocManaged(&array, count * sizeof(float)));
  for (unsigned i = 0; i < count; ++i) array[i] = static_cast<float>(i % period);
  return array;
}

}  // namespace

int main() {
  // Small whole numbers, so that every sum is exact in any order.
  float* x = make_array(saxpy_count, 13);
  float* y_kernel = make_array(saxpy_count, 7);
  float* y_loop = make_array(saxpy_count, 7);
  constexpr unsigned blocks = reduction_count / block_size;
  float* block_sums = make_array(blocks, 1);
  float loop_sum = 0;

  Timings saxpy_kernel, saxpy_host, reduction_kernel, reduction_host;
  for (int round = 0; round <= rounds; ++round) {
    saxpy_kernel.add([&] {
      hipLaunchKernelGGL(saxpy, saxpy_count / block_size, block_size, 0, nullptr, 2.0F, x, y_kernel,
                         saxpy_count);
    });
    saxpy_host.add([&] { saxpy_loop(2.0F, x, y_loop, saxpy_count); });
    reduction_kernel.add(
        [&] { hipLaunchKernelGGL(reduce, blocks, block_size, 0, nullptr, x, block_sums); });
    reduction_host.add([&] { reduction_loop(x, &loop_sum); });
  }

  require(std::equal(y_kernel, y_kernel + saxpy_count, y_loop), "saxpy gave a wrong result");
  float kernel_sum = 0;
  for (unsigned i = 0; i < blocks; ++i) kernel_sum += block_sums[i];
  require(kernel_sum == loop_sum, "the reduction gave a wrong result");
  for (float* array : {x, y_kernel, y_loop, block_sums}) check(hipFree(array));

  std::printf(
      "{\"saxpy_ms\": %.4f, \"saxpy_loop_ms\": %.4f, \"reduction_ms\": %.4f, "
      "\"reduction_loop_ms\": %.4f}\n",
      saxpy_kernel.median_ms(), saxpy_host.median_ms(), reduction_kernel.median_ms(),
      reduction_host.median_ms());
}
