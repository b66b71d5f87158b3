// Schedules that are no lesson's and that the calibration does not use, to hold the model against.
// Prints a line for each: whether copies or kernels dominate it, its median in ms, and its name.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

#include "hip_utils.hpp"

namespace {

constexpr size_t mib = size_t{1} << 18;  // in floats
constexpr size_t capacity = 64 * mib;

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void saxpy(float* y, const float* x, float a) {
  y[thread_number()] += a * x[thread_number()];
}

__global__ void multiply(float* c, const float* a, const float* b, int n) {
  const int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void multiply_in_tiles(float* c, const float* a, const float* b, int n) {
  __shared__ float a_tile[16][16], b_tile[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void smooth(float* out, const float* in, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void sum_blocks(float* sums, const float* in) {
  __shared__ float partial[256];
  partial[threadIdx.x] = in[thread_number()];
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void add_all(float* total, const float* in) { atomicAdd(total, in[thread_number()]); }

__global__ void attract(float* force, const float* place, int n) {
  const float own = place[thread_number()];
  float sum = 0;
  for (int other = 0; other < n; ++other) {
    const float apart = place[other] - own, square = apart * apart + 0.01f;
    sum += apart / (square * sqrtf(square));
  }
  force[thread_number()] = sum;
}

__global__ void waves(float* out, const float* in) {
  float sum = 0;
  for (int k = 1; k <= 8; ++k) sum += cosf(k * in[thread_number()]) * expf(-0.1f * k * sum);
  out[thread_number()] = sum;
}

__global__ void take_every(float* out, const float* in, unsigned stride) {
  out[thread_number()] = in[thread_number() * stride];
}

float *h_in, *h_out, *d_a, *d_b;
hipStream_t streams[3];
int repeat = 0;

void up(size_t at, size_t n, hipStream_t stream, const float* h_from = h_in) {
  HIP_CHECK(
      hipMemcpyAsync(d_a + at, h_from + at, n * sizeof(float), hipMemcpyHostToDevice, stream));
}

void down(size_t at, size_t n, hipStream_t stream, float* h_to = h_out) {
  HIP_CHECK(hipMemcpyAsync(h_to + at, d_b + at, n * sizeof(float), hipMemcpyDeviceToHost, stream));
}

void up_scale_down(size_t at, size_t n, hipStream_t stream) {
  up(at, n, stream);
  saxpy<<<n / 256, 256, 0, stream>>>(d_b + at, d_a + at, 2);
  down(at, n, stream);
}

void time(const char* kind, const char* name, const std::function<void()>& queue) {
  const auto run = [&] {
    queue();
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipDeviceSynchronize());
  };
  const double median_ms =
      lesson::measure(repeat, [&] { return lesson::time_ms(run); }).median_ms();
  std::printf("%s %.5g %s\n", kind, median_ms, name);
}

void time_copies() {
  std::vector<float> h_pageable(24 * mib, 1);
  hipEvent_t filled[2], used[2];
  for (hipEvent_t* event : {filled, filled + 1, used, used + 1}) HIP_CHECK(hipEventCreate(event));

  time("copies", "three uploads of 20 MiB in three streams", [] {
    for (size_t k = 0; k < 3; ++k) up(k * 20 * mib, 20 * mib, streams[k]);
  });
  time("copies", "48 MiB up beside 12 MiB down", [] {
    up(0, 48 * mib, streams[0]);
    down(0, 12 * mib, streams[1]);
  });
  time("copies", "30 round trips of 512 KiB, each waited for", [] {
    for (size_t k = 0; k < 30; ++k) {
      up_scale_down(k * mib, mib / 2, streams[0]);
      HIP_CHECK(hipStreamSynchronize(streams[0]));
    }
  });
  time("copies", "12 chunks of 3 MiB round three streams", [] {
    for (size_t k = 0; k < 12; ++k) up_scale_down(k * 3 * mib, 3 * mib, streams[k % 3]);
  });
  time("copies", "200 uploads of 96 KiB", [] {
    for (size_t k = 0; k < 200; ++k) up(k * 24576, 24576, streams[0]);
  });
  time("copies", "24 MiB up and down again, pageable", [&] {
    up(0, 24 * mib, streams[0], h_pageable.data());
    down(0, 24 * mib, streams[0], h_pageable.data());
  });
  time("copies", "10 uploads of 5 MiB into two buffers, with events", [&] {
    for (size_t k = 0; k < 10; ++k) {
      const size_t at = k % 2 * 5 * mib;
      HIP_CHECK(hipStreamWaitEvent(streams[0], used[k % 2], 0));
      up(at, 5 * mib, streams[0]);
      HIP_CHECK(hipEventRecord(filled[k % 2], streams[0]));
      HIP_CHECK(hipStreamWaitEvent(streams[1], filled[k % 2], 0));
      saxpy<<<mib / 256, 256, 0, streams[1]>>>(d_b, d_a + at, 2);
      HIP_CHECK(hipEventRecord(used[k % 2], streams[1]));
    }
  });
  time("copies", "4 chunks of 6 MiB, with the null stream between them", [] {
    for (size_t k = 0; k < 4; ++k) {
      up_scale_down(k * 6 * mib, 6 * mib, streams[k % 3]);
      HIP_CHECK(hipMemsetAsync(d_b + 32 * mib, 0, 4096, nullptr));
    }
  });
  for (hipEvent_t event : {filled[0], filled[1], used[0], used[1]})
    HIP_CHECK(hipEventDestroy(event));
}

void time_kernels() {
  const dim3 tile(16, 16);
  time("kernels", "saxpy on 64 MiB", [] { saxpy<<<capacity / 256, 256>>>(d_b, d_a, 2); });
  time("kernels", "product of 512 x 512 matrices",
       [&] { multiply<<<dim3(32, 32), tile>>>(d_b, d_a, d_a + mib, 512); });
  time("kernels", "the same in tiles",
       [&] { multiply_in_tiles<<<dim3(32, 32), tile>>>(d_b, d_a, d_a + mib, 512); });
  time("kernels", "a stencil on 4096 x 4096",
       [] { smooth<<<dim3(128, 512), dim3(32, 8)>>>(d_b, d_a, 4096); });
  time("kernels", "sums of 16 MiB in shared memory",
       [] { sum_blocks<<<16 * mib / 256, 256>>>(d_b, d_a); });
  time("kernels", "the sum of 1 MiB by atomicAdd", [] { add_all<<<mib / 256, 256>>>(d_b, d_a); });
  time("kernels", "forces between 4096 bodies", [] { attract<<<32, 128>>>(d_b, d_a, 4096); });
  time("kernels", "cosf and expf on 8 MiB", [] { waves<<<8 * mib / 256, 256>>>(d_b, d_a); });
  time("kernels", "every eighth element of 64 MiB",
       [] { take_every<<<capacity / 8 / 256, 256>>>(d_b, d_a, 8); });
}

}  // namespace

int main(int argc, char** argv) {
  repeat = argc == 2 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 0;
  if (repeat < 1) {
    std::fputs("Usage: model_schedules REPEAT\n", stderr);
    return 2;
  }
  lesson::require_device();
  for (float** h_data : {&h_in, &h_out}) HIP_CHECK(hipHostMalloc(h_data, capacity * sizeof(float)));
  for (float** d_data : {&d_a, &d_b}) HIP_CHECK(hipMalloc(d_data, capacity * sizeof(float)));
  for (hipStream_t& stream : streams) HIP_CHECK(hipStreamCreate(&stream));
  for (size_t i = 0; i < capacity; ++i) h_in[i] = static_cast<float>(i % 1000) / 1000;
  HIP_CHECK(hipMemset(d_b, 0, capacity * sizeof(float)));
  up(0, capacity, nullptr);
  time_copies();
  time_kernels();
}
