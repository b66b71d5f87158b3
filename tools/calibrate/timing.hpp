// The two stopwatches of the calibration, and the memory that it works on.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <vector>

#include "../../backends/cpu/model/profile.hpp"
#include "hip_utils.hpp"

namespace calibrate {

using hip_cpu::model::ByThreads;
using hip_cpu::model::Curve;
using hip_cpu::model::Profile;

constexpr size_t largest_bytes = Curve::bytes_at(Curve::points - 1);
constexpr int rounds = 5;

struct Bench {
  hipStream_t streams[3];
  char *d_a, *d_b, *h_a, *h_b;  // the last two are pinned
  std::vector<char> h_pageable;
};

static __global__ void nothing(char*, int) {}

static __global__ void stay_busy(char* out, int steps) {
  unsigned x = threadIdx.x;
  for (int step = 0; step < steps; ++step) x = (x * x + 1) ^ (x >> 3);
  if (x == 0x12345678) *out = 1;  // keeps the loop
}

inline void launch_nothing(hipStream_t stream) {
  nothing<<<1, 64, 0, stream>>>(nullptr, 0);
  HIP_CHECK_LAUNCH();
}

// Keeps `stream` busy for some milliseconds.
inline void hold_up(const Bench& bench, hipStream_t stream) {
  stay_busy<<<1, 64, 0, stream>>>(bench.d_b, 500'000);
  HIP_CHECK_LAUNCH();
}

template <class Timed>
double median(const Timed& timed) {
  return lesson::measure(rounds, timed).median_ms();
}

// How long `work` holds the host, in microseconds, when it finds the device idle.
template <class Work>
double host_us(const Work& work) {
  HIP_CHECK(hipDeviceSynchronize());
  const double elapsed_ms = lesson::time_ms(work);
  HIP_CHECK(hipDeviceSynchronize());
  return 1000 * elapsed_ms;
}

// The median for one of `count` calls of `step`, which gets their number.
template <class Step>
double each_on_host_us(int count, const Step& step) {
  const auto all = [&] {
    for (int k = 0; k < count; ++k) step(k);
  };
  return median([&] { return host_us(all); }) / count;
}

// How long the device takes for what `queue` puts into the first stream. That is held up until the
// host has queued it all, so that the calls' own time does not count.
template <class Queue>
double device_us(const Bench& bench, const Queue& queue) {
  hold_up(bench, bench.streams[0]);
  lesson::EventTimer timer(bench.streams[0]);
  queue();
  return 1000 * timer.elapsed_ms();
}

template <class Step>
double each_on_device_us(const Bench& bench, int count, const Step& step) {
  const auto all = [&] {
    for (int k = 0; k < count; ++k) step(k);
  };
  return median([&] { return device_us(bench, all); }) / count;
}

// Makes `later` wait for what is in `earlier`.
inline void chain(hipStream_t earlier, hipStream_t later) {
  static hipEvent_t event = [] {
    hipEvent_t made = nullptr;
    HIP_CHECK(hipEventCreateWithFlags(&made, hipEventDisableTiming));
    return made;
  }();
  HIP_CHECK(hipEventRecord(event, earlier));
  HIP_CHECK(hipStreamWaitEvent(later, event, 0));
}

}  // namespace calibrate
