// Copies and allocations of each size, and the host's own speed.
#pragma once

#include <cstring>
#include <functional>
#include <thread>
#include <utility>

#include "host_copy.hpp"
#include "timing.hpp"

namespace calibrate {

// Microseconds for one copy of the given size.
using Timing = std::function<double(size_t bytes)>;

// The curves take turns, because a link that is shared drifts.
inline void measure_curves(const std::vector<std::pair<Curve*, Timing>>& curves, int repeat) {
  std::vector<lesson::Samples> samples(curves.size() * Curve::points);
  for (int round = 0; round <= repeat; ++round) {
    for (size_t k = 0; k < samples.size(); ++k) {
      samples[k].add(curves[k % curves.size()].second(Curve::bytes_at(k / curves.size())));
    }
  }
  for (size_t k = 0; k < samples.size(); ++k) {
    curves[k % curves.size()].first->us[k / curves.size()] = samples[k].median_ms();
  }
}

// Copies of one size go through this much memory, one after the other.
inline size_t stretch_for(size_t bytes) { return std::clamp<size_t>(64 << 20, bytes, 64 * bytes); }

inline void measure_copies(Bench& b, Profile& p) {
  const hipStream_t stream = b.streams[0], other = b.streams[1];
  const auto up = [&](size_t at, size_t bytes) {
    HIP_CHECK(hipMemcpyAsync(b.d_a + at, b.h_a + at, bytes, hipMemcpyHostToDevice, stream));
  };
  const auto down = [&](size_t at, size_t bytes, hipStream_t in) {
    HIP_CHECK(hipMemcpyAsync(b.h_b + at, b.d_b + at, bytes, hipMemcpyDeviceToHost, in));
  };
  const auto in_a_row = [&](auto copy) -> Timing {
    return [&b, copy, stream, other](size_t bytes) {
      const auto queue = [&] {
        chain(stream, other);
        for (size_t at = 0; at < stretch_for(bytes); at += bytes) copy(at, bytes);
        chain(other, stream);
      };
      return device_us(b, queue) * bytes / stretch_for(bytes);
    };
  };
  const auto pageable = [&](hipMemcpyKind direction) -> Timing {
    return [&b, direction, stream](size_t bytes) {
      static size_t turn = 0;  // each takes another part of the array, which is in no cache
      const size_t first = ++turn * stretch_for(bytes) % largest_bytes;
      char *to = b.d_a, *from = b.h_pageable.data() + first;
      if (direction == hipMemcpyDeviceToHost) std::swap(to, from);
      const auto copy_all = [&] {
        for (size_t at = 0; at < stretch_for(bytes); at += bytes) {
          HIP_CHECK(hipMemcpyAsync(to + at, from + at, bytes, direction, stream));
          HIP_CHECK(hipStreamSynchronize(stream));
        }
      };
      return host_us(copy_all) * bytes / stretch_for(bytes);
    };
  };
  const auto down_alone = [&](size_t at, size_t bytes) { down(at, bytes, stream); };
  const auto both_ways = [&](size_t at, size_t bytes) {
    up(at, bytes);
    down(at, bytes, other);
  };
  const auto within = [&](size_t at, size_t bytes) {
    HIP_CHECK(hipMemcpyAsync(b.d_b + at, b.d_a + at, bytes, hipMemcpyDeviceToDevice, stream));
  };
  const auto set = [&](size_t at, size_t bytes) {
    HIP_CHECK(hipMemsetAsync(b.d_b + at, 0, bytes, stream));
  };
  measure_curves({{&p.upload_us, in_a_row(up)},
                  {&p.download_us, in_a_row(down_alone)},
                  {&p.both_ways_us, in_a_row(both_ways)},
                  {&p.device_copy_us, in_a_row(within)},
                  {&p.memset_us, in_a_row(set)},
                  {&p.pageable_upload_us, pageable(hipMemcpyHostToDevice)},
                  {&p.pageable_download_us, pageable(hipMemcpyDeviceToHost)}},
                 rounds);
}

inline void measure_allocations(Bench& b, Profile& p) {
  void *memory = nullptr, *own = b.h_pageable.data();
  const auto timed = [](auto call) -> Timing {
    return [call](size_t bytes) { return host_us([&] { HIP_CHECK(call(bytes)); }); };
  };
  measure_curves(
      {{&p.malloc_us, timed([&](size_t bytes) { return hipMalloc(&memory, bytes); })},
       {&p.free_us, timed([&](size_t) { return hipFree(memory); })},
       {&p.host_malloc_us, timed([&](size_t bytes) { return hipHostMalloc(&memory, bytes, 0); })},
       {&p.host_free_us, timed([&](size_t) { return hipHostFree(memory); })},
       {&p.register_us, timed([&](size_t bytes) { return hipHostRegister(own, bytes, 0); })},
       {&p.unregister_us, timed([&](size_t) { return hipHostUnregister(own); })}},
      1);
}

// Each of `count` threads starts, uses HIP, does `work` and ends.
template <class Work>
void in_threads(unsigned count, const Work& work) {
  std::vector<std::thread> threads(count);
  for (unsigned k = 0; k < count; ++k) {
    threads[k] = std::thread([&, k] {
      HIP_CHECK(hipSetDevice(0));
      work(k);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// Between a large array and a pinned buffer, while a copy engine works on another. A call that
// follows such a copy finds the caches cold and is slow, so it counts too. Waiting does not.
inline void measure_host_copies(Bench& b, ByThreads& gb_per_s, hipMemcpyKind direction) {
  constexpr size_t piece = 1 << 20, buffers = 4, each_bytes = largest_bytes / 16;
  const bool up = direction == hipMemcpyHostToDevice;
  for (unsigned k = 0, threads = 1; k < gb_per_s.size(); ++k, threads *= 2) {
    std::vector<double> copying_ms(threads);
    size_t round = 0;
    const auto copy_share = [&](unsigned thread) {
      HIP_CHECK(hipStreamSynchronize(hipStreamPerThread));  // creates it
      char* array = b.h_pageable.data() + (round * threads + thread) % 16 * each_bytes;
      const auto buffer = [&](size_t turn) {
        return b.h_a + (thread * buffers + turn % buffers) * piece;
      };
      for (size_t turn = 0; turn < each_bytes / piece; ++turn) {
        const lesson::HostTimer timer;
        char* const other = buffer(up ? turn + buffers - 1 : turn + 1);
        HIP_CHECK(hipMemcpyAsync(up ? b.d_a : other, up ? other : b.d_a, piece, direction,
                                 hipStreamPerThread));
        if (up) std::memcpy(buffer(turn), array + turn * piece, piece);
        if (!up) lesson::copy_past_cache(array + turn * piece, buffer(turn), piece);
        copying_ms[thread] += timer.elapsed_ms();
        HIP_CHECK(hipStreamSynchronize(hipStreamPerThread));
      }
    };
    for (; round < 16; ++round) in_threads(threads, copy_share);
    for (const double ms : copying_ms) gb_per_s[k] += lesson::gb_per_s(16 * each_bytes, ms);
  }
}

inline void measure_host(Bench& b, Profile& p) {
  const auto starting_us = [&](unsigned threads) {
    return median([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));  // lets the other cores doze off
      return host_us([&] { in_threads(threads, [&](unsigned) { launch_nothing(b.streams[0]); }); });
    });
  };
  const double one_us = starting_us(1);
  p.thread_start_us = (starting_us(9) - one_us) / 8;
  p.thread_wake_us = one_us - p.thread_start_us;
  measure_host_copies(b, p.host_copy_gb_per_s, hipMemcpyHostToDevice);
  measure_host_copies(b, p.host_stream_gb_per_s, hipMemcpyDeviceToHost);
  volatile unsigned kept = 1;
  const auto four_thousand_steps = [&](int) {
    unsigned x = kept;
    for (int k = 0; k < 1000; ++k) x = (x ^ (x >> 7)) + 3, x = x * x + 5;
    kept = x;
  };
  p.host_step_ns = each_on_host_us(1000, four_thousand_steps) / 4;
}

}  // namespace calibrate
