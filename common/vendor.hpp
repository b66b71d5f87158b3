/// @file
/// The few things that really differ between backends, so that no lesson needs an `#ifdef`.
#pragma once

#include <hip/hip_runtime.h>
#include <sched.h>

#include <chrono>

#include "hip_utils.hpp"

namespace lesson {

#if defined(__HIP_PLATFORM_CPU__)
inline constexpr const char* backend_name = "cpu";
#elif defined(__HIP_PLATFORM_NVIDIA__)
inline constexpr const char* backend_name = "nvidia";
#else
/// "amd", "nvidia" or "cpu".
inline constexpr const char* backend_name = "amd";
#endif

/// True where host threads stand in for the GPU.
inline constexpr bool on_cpu = backend_name[0] == 'c';

/// Reads a flag that the host and a running kernel share, in coherent pinned memory. If it sees
/// what a store_release() wrote, this thread also sees everything written before that store.
__host__ __device__ inline unsigned load_acquire(const unsigned* flag) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  unsigned value;
  asm volatile("ld.acquire.sys.u32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
  return value;
#elif defined(__CUDA_ARCH__)
  const unsigned value = *static_cast<const volatile unsigned*>(flag);
  __threadfence_system();
  return value;
#elif defined(__HIP_PLATFORM_AMD__) && defined(__HIP_DEVICE_COMPILE__)
  return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM);
#else
  return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
#endif
}

/// Writes such a flag, after everything that this thread wrote before. Give a flag one writer.
__host__ __device__ inline void store_release(unsigned* flag, unsigned value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  asm volatile("st.release.sys.u32 [%0], %1;" : : "l"(flag), "r"(value) : "memory");
#elif defined(__CUDA_ARCH__)
  __threadfence_system();
  *static_cast<volatile unsigned*>(flag) = value;
#elif defined(__HIP_PLATFORM_AMD__) && defined(__HIP_DEVICE_COMPILE__)
  __hip_atomic_store(flag, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
#else
  __atomic_store_n(flag, value, __ATOMIC_RELEASE);
#endif
}

/// Goes in every polling loop. On the CPU backend, whoever is awaited may need this very core.
__host__ __device__ inline void spin_pause() {
#if defined(__HIP_PLATFORM_CPU__)
  sched_yield();
#endif
}

/// The end of a wait, on the host or in a kernel. Good for time-outs, not for measurements.
class Deadline {
 public:
  /// A deadline `after_ms` from now. `device_khz` is the rate of the device's clock, or 0 for the
  /// rate that is usual for its architecture. A Timeout knows the true one.
  __host__ __device__ explicit Deadline(unsigned after_ms, int device_khz = 0)
      : end_(now() + after_ms * ticks_per_ms(device_khz)) {}
  /// Whether the time is up.
  __host__ __device__ bool passed() const { return now() > end_; }

 private:
  // Not clock64(), whose rate varies and which has only 20 bits on some AMD GPUs.
  __host__ __device__ static long long now() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    return wall_clock64();
#else
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
  }

  __host__ __device__ static long long ticks_per_ms([[maybe_unused]] int device_khz) {
#if defined(__gfx90a__)  // the MI200 series
    return device_khz > 0 ? device_khz : 25'000;
#elif defined(__HIP_PLATFORM_AMD__) && defined(__HIP_DEVICE_COMPILE__)
    return device_khz > 0 ? device_khz : 100'000;
#else
    return 1'000'000;  // nanoseconds
#endif
  }

  long long end_;
};

/// How long to wait. Make it on the host, where the runtime can be asked how fast the current
/// device's clock ticks, and pass it to kernels.
class Timeout {
 public:
  /// A wait of `length_ms`.
  explicit Timeout(unsigned length_ms) : length_ms_(length_ms) {
#if HIP_VERSION >= 50300000  // an older runtime cannot tell
    int device = 0;
    HIP_CHECK(hipGetDevice(&device));
    HIP_CHECK(hipDeviceGetAttribute(&device_khz_, hipDeviceAttributeWallClockRate, device));
#endif
  }
  /// Starts the wait.
  __host__ __device__ Deadline start() const { return Deadline(length_ms_, device_khz_); }

 private:
  unsigned length_ms_;
  int device_khz_ = 0;
};

}  // namespace lesson
