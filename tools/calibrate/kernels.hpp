// Kernels that each use up one resource of the device.
#pragma once

#include "timing.hpp"

namespace calibrate {

constexpr unsigned block_size = 256;

static __device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

// One turn of a loop, with `steps` of one kind and so much other arithmetic, as the model counts.
struct Arithmetic {
  using Value = unsigned;
  static constexpr int steps = 4, others = 0;
  static __device__ Value turn(Value x, Value a) {
    x = (x ^ (x >> 7)) + a;
    return x * x + a;
  }
};

template <class T>
struct Division {
  using Value = T;
  static constexpr int steps = 1, others = 1;
  static __device__ Value turn(Value x, Value a) { return a / x + 3; }
};

struct Functions {
  using Value = float;
  static constexpr int steps = 3, others = 1;
  static __device__ Value turn(Value x, Value a) { return logf(expf(sinf(x)) + a); }
};

template <class Kind, class Value = typename Kind::Value>
__global__ void take_turns(Value* out, Value a, int turns) {
  Value x = threadIdx.x + 1;
  for (int turn = 0; turn < turns; ++turn) x = Kind::turn(x, a);
  if (x == 0) *out = x;  // keeps the loop
}

static __global__ void read_shared(unsigned* out, int turns) {
  __shared__ volatile unsigned words[2 * block_size];
  words[threadIdx.x] = words[threadIdx.x + block_size] = 1;
  __syncthreads();
  unsigned sum = 0;
  for (int turn = 0; turn < turns; turn += 32) {
    for (int k = 0; k < 32; ++k) sum += words[threadIdx.x + k];
  }
  if (sum == 0) *out = sum;
}

template <class T>
__global__ void move(T* to, const T* from, unsigned mask) {
  to[thread_number() & mask] = from[thread_number() & mask];
}

static __global__ void scatter(unsigned* out, unsigned mask) {
  out[thread_number() * 1031 & mask] = 0;
}

static __global__ void add_to_one(float* total) { atomicAdd(total, 1.0f); }

// `zeros` makes each load wait for the one before.
static __global__ void chase(unsigned* zeros, unsigned at, unsigned mask, int loads) {
  for (int load = 0; load < loads; ++load) at = (at + zeros[at] + 1031 * 32) & mask;
  zeros[at] = 0;
}

// Microseconds for a kernel's blocks, without what an empty kernel takes.
template <class... Parameters, class... Arguments>
double kernel_us(const Bench& b, void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                 Arguments... arguments) {
  const auto launch = [&](int) {
    kernel<<<blocks, threads, 0, b.streams[0]>>>(arguments...);
    HIP_CHECK_LAUNCH();
  };
  static const double empty_us =
      each_on_device_us(b, 1, [&](int) { launch_nothing(b.streams[0]); });
  return each_on_device_us(b, 1, launch) - empty_us;
}

inline unsigned blocks_in_wave(const Profile& p) {
  return static_cast<unsigned>(p.compute_units * p.blocks_in_unit(block_size));
}

template <class Kind, class Value = typename Kind::Value>
void measure_step(const Bench& b, Profile& p, size_t kind) {
  constexpr int turns = 1000;
  const unsigned blocks = 4 * blocks_in_wave(p);
  const auto turn_us = [&](unsigned grid, unsigned block) {
    auto* const out = reinterpret_cast<Value*>(b.d_b);
    return kernel_us(b, take_turns<Kind>, grid, block, out, Value(100003), turns) / turns;
  };
  const double full_ps = 1e6 * turn_us(blocks, block_size) / blocks / block_size;
  p.step_ps[kind] = (full_ps - Kind::others * p.step_ps[0]) / Kind::steps;
  p.step_ns[kind] = (1e3 * turn_us(1, 32) - Kind::others * p.step_ns[0]) / Kind::steps;
}

inline void measure_steps(const Bench& b, Profile& p) {
  measure_step<Arithmetic>(b, p, 0);
  measure_step<Division<unsigned>>(b, p, 1);
  measure_step<Division<float>>(b, p, 2);
  measure_step<Division<double>>(b, p, 3);
  measure_step<Functions>(b, p, 4);
  p.block_ns = kernel_us(b, nothing, 1'000'000, 128, b.d_b, 0) / 1000;
}

inline void measure_memory(const Bench& b, Profile& p) {
  for (char* d_data : {b.d_a, b.d_b}) HIP_CHECK(hipMemset(d_data, 0, largest_bytes));
  std::fill_n(b.h_a, largest_bytes, 0);
  HIP_CHECK(hipDeviceSynchronize());
  auto *d_a = reinterpret_cast<unsigned*>(b.d_a), *d_b = reinterpret_cast<unsigned*>(b.d_b);
  unsigned* d_mapped = nullptr;
  HIP_CHECK(hipHostGetDevicePointer(reinterpret_cast<void**>(&d_mapped), b.h_a, 0));
  constexpr unsigned all = largest_bytes / sizeof(unsigned);
  unsigned cached = all;
  while (cached > 1024 && cached * sizeof(unsigned) > p.cache_bytes / 6) cached /= 2;

  const auto gb_per_s = [&](auto* to, auto* from, unsigned n, unsigned stretch) {
    using T = std::remove_pointer_t<decltype(to)>;
    return n * sizeof(T) /
           kernel_us(b, move<T>, n / block_size, block_size, to, from, stretch - 1) / 1e3;
  };
  auto *d_wide_a = reinterpret_cast<float4*>(d_a), *d_wide_b = reinterpret_cast<float4*>(d_b);
  p.memory_gb_per_s = 2 * gb_per_s(d_wide_b, d_wide_a, all / 4, all / 4);
  p.cache_gb_per_s = 2 * gb_per_s(d_wide_b, d_wide_a, all / 4, cached / 4);
  p.mapped_read_gb_per_s = gb_per_s(d_b, d_mapped, all / 4, all / 4);
  p.mapped_write_gb_per_s = gb_per_s(d_mapped, d_a, all / 4, all / 4);

  // Neighbouring runs start in different lines, so that none finds what the last one loaded.
  unsigned start = 0;
  const auto load_ns = [&](unsigned* zeros, unsigned n, int loads) {
    const auto launch = [&](int) {
      start += 32 * 7;
      chase<<<1, 1, 0, b.streams[0]>>>(zeros, start & (n - 1), n - 1, loads);
      HIP_CHECK_LAUNCH();
    };
    return 1000 * each_on_device_us(b, 1, launch) / loads;
  };
  p.memory_ns = load_ns(d_a, all, 1000);
  p.cache_ns = load_ns(d_a, cached, static_cast<int>(cached / 32));
  p.mapped_ns = load_ns(d_mapped, all, 1000);

  const unsigned blocks = 4 * blocks_in_wave(p);
  const double threads = 1.0 * blocks * block_size;
  p.shared_access_ps =
      1e6 * kernel_us(b, read_shared, blocks, block_size, d_b, 1024) / threads / 1024;
  p.scattered_store_ps =
      1e6 * kernel_us(b, scatter, 16 * blocks, block_size, d_b, cached - 1) / (16 * threads);
  p.contended_atomic_ns = 1e3 *
                          kernel_us(b, add_to_one, 64, block_size, reinterpret_cast<float*>(d_b)) /
                          64 / block_size;
}

// Needs the steps, to give the blocks of a long kernel some microseconds each.
inline void measure_priority(const Bench& b, Profile& p) {
  int least = 0, greatest = 0;
  hipStream_t urgent = nullptr;
  HIP_CHECK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  HIP_CHECK(hipStreamCreateWithPriority(&urgent, hipStreamNonBlocking, greatest));
  constexpr int waves = 200;
  const unsigned blocks = waves * blocks_in_wave(p);
  const double turn_us = Arithmetic::steps * p.step_ps[0] * blocks_in_wave(p) * block_size / 1e6;
  const int turns = 1 + static_cast<int>(15 / turn_us);
  auto* const out = reinterpret_cast<unsigned*>(b.d_b);
  const auto trips_us = [&](bool behind_bulk) {
    return median([&] {
      if (behind_bulk)
        take_turns<Arithmetic><<<blocks, block_size, 0, b.streams[0]>>>(out, 3U, turns);
      const lesson::HostTimer timer;
      for (int trip = 0; trip < 10; ++trip) {
        take_turns<Arithmetic><<<1, block_size, 0, urgent>>>(out, 3U, 1);
        HIP_CHECK(hipStreamSynchronize(urgent));
      }
      const double each_us = 100 * timer.elapsed_ms();
      HIP_CHECK(hipDeviceSynchronize());
      return each_us;
    });
  };
  p.urgent_wait = (trips_us(true) - trips_us(false)) / (turns * turn_us);
  HIP_CHECK(hipStreamDestroy(urgent));
}

}  // namespace calibrate
