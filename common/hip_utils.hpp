/// @file
/// Error checks and timers: the one header that is worth copying into your own programs.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

/// Runs a HIP call. If it fails, prints what failed and where, and exits with status 1.
/// It is on in every build: an unchecked error shows up later, at an innocent line.
#define HIP_CHECK(...) ::lesson::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/// Goes straight after every launch. A launch returns no status, so its error must be fetched,
/// and before ROCm 7 the next successful call would erase it.
#define HIP_CHECK_LAUNCH() ::lesson::check(hipGetLastError(), "kernel launch", __FILE__, __LINE__)

/// The course's helpers. Everything that is not in this namespace is plain HIP.
namespace lesson {

/// What HIP_CHECK() calls.
inline void check(hipError_t status, const char* expression, const char* file, int line) {
  if (status == hipSuccess) return;
  static std::recursive_mutex exiting;  // if two threads fail at once, only one may call exit
  exiting.lock();
  std::fflush(stdout);
  std::fprintf(stderr, "%s:%d: %s failed with %s: %s\n", file, line, expression,
               hipGetErrorName(status), hipGetErrorString(status));
  if (status == hipErrorNoBinaryForGpu || status == hipErrorInvalidDeviceFunction) {
    std::fprintf(stderr, "This program may be built for another GPU. Run 'make doctor'.\n");
  } else if (status == hipErrorOutOfMemory) {
    std::fprintf(stderr, "Ask for less memory, or run 'make doctor' to see the limits.\n");
  }
  std::exit(1);
}

/// Says what to do, and exits with status 77, which tests count as a skip.
[[noreturn]] inline void exit_without_device(hipError_t status) {
  if (status == hipErrorUnknown) HIP_CHECK(status);  // a fault, and not the lack of a device
  std::fprintf(stderr,
               "No usable device (%s).\n"
               "On a cluster, start this on a GPU node, as in: make run LAUNCHER='srun --gpus=1'\n"
               "Without a GPU, use: make run BACKEND=cpu\n"
               "If there should be a GPU here, run: make doctor\n",
               hipGetErrorName(status));
  std::exit(77);
}

/// Goes first in a program, so that a machine with no usable device gets advice.
inline void require_device() {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status != hipSuccess || count == 0) exit_without_device(status);
}

/// A stopwatch on the host, started when it is made. It knows nothing of the device: wait for
/// the work before reading it, or it times the queueing alone.
class HostTimer {
 public:
  /// Starts at once.
  HostTimer() : start_(Clock::now()) {}
  /// Milliseconds since the timer was made.
  double elapsed_ms() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
#ifdef __HIP_PLATFORM_CPU__
  using Clock = hip_cpu::HostClock;  // can tell the modelled times of a GPU
#else
  using Clock = std::chrono::steady_clock;
#endif
  Clock::time_point start_;
};

/// How long the host takes to run `work`, in milliseconds.
template <class Work>
double time_ms(const Work& work) {
  const HostTimer timer;
  work();
  return timer.elapsed_ms();
}

/// A stopwatch on the device, made of two events in one stream. Lesson 05 shows its inside.
class EventTimer {
 public:
  /// Starts timing when `stream` has done the work queued so far.
  explicit EventTimer(hipStream_t stream = nullptr) : stream_(stream) {
    HIP_CHECK(hipEventCreate(&start_));
    HIP_CHECK(hipEventCreate(&stop_));
    HIP_CHECK(hipEventRecord(start_, stream_));
  }
  EventTimer(const EventTimer&) = delete;
  EventTimer& operator=(const EventTimer&) = delete;
  ~EventTimer() {
    HIP_CHECK(hipEventDestroy(start_));
    HIP_CHECK(hipEventDestroy(stop_));
  }

  /// Waits for the work queued in the stream since the start, and returns how long it took.
  double elapsed_ms() {
    float interval_ms = 0;
    HIP_CHECK(hipEventRecord(stop_, stream_));
    HIP_CHECK(hipEventSynchronize(stop_));
    HIP_CHECK(hipEventElapsedTime(&interval_ms, start_, stop_));
    return interval_ms;
  }

 private:
  hipStream_t stream_;
  hipEvent_t start_ = nullptr;
  hipEvent_t stop_ = nullptr;
};

/// Repeated timings of one thing. The first is the warm-up, which pays for loading kernels and
/// touching pages, and is left out: take `repeat + 1` of them, and at least two.
class Samples {
 public:
  /// Adds one timing.
  void add(double elapsed_ms) {
    if (warm_) {
      sorted_.insert(std::upper_bound(sorted_.begin(), sorted_.end(), elapsed_ms), elapsed_ms);
    }
    warm_ = true;
  }
  /// The middle timing, which one slow outlier cannot move.
  double median_ms() const {
    return (sorted_.at((sorted_.size() - 1) / 2) + sorted_.at(sorted_.size() / 2)) / 2;
  }
  /// The fastest timing.
  double min_ms() const { return sorted_.at(0); }
  /// The slowest timing.
  double max_ms() const { return sorted_.at(sorted_.size() - 1); }

 private:
  bool warm_ = false;
  std::vector<double> sorted_;
};

/// Calls `timed`, which returns milliseconds, once to warm up and then `repeat` times.
template <class Timed>
Samples measure(int repeat, Timed timed) {
  Samples samples;
  for (int round = 0; round <= repeat; ++round) samples.add(timed());
  return samples;
}

/// Bandwidth in GB/s, where 1 GB is 10^9 bytes, as on a data sheet.
inline double gb_per_s(size_t size_bytes, double elapsed_ms) {
  return static_cast<double>(size_bytes) / elapsed_ms / 1e6;
}

/// How many blocks of `per_block` cover `n` things. The last may be only partly used.
inline unsigned blocks_for(size_t n, size_t per_block) {
  return static_cast<unsigned>((n + per_block - 1) / per_block);
}

}  // namespace lesson
