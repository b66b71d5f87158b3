/// @file
/// A `memcpy` for a destination that will not be read soon.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "vendor.hpp"

#if defined(__SSE2__) && !defined(__HIP_DEVICE_COMPILE__) && !defined(__HIP_PLATFORM_CPU__)
#include <emmintrin.h>
#define LESSON_HAS_STREAMING_STORES
#endif

namespace lesson {

/// Copies host memory with stores that go past the cache. An ordinary store first reads the cache
/// line that it is about to overwrite, which doubles the traffic to memory. It is plain `memcpy`
/// on processors other than x86-64, and on the CPU backend, whose checker must see the stores.
inline void copy_past_cache(void* to, const void* from, size_t size_bytes) {
  char* const out = static_cast<char*>(to);
  const char* const in = static_cast<const char*>(from);
  size_t at = 0;
#ifdef LESSON_HAS_STREAMING_STORES
  constexpr size_t line = 64;
  at = std::min(size_bytes, (line - reinterpret_cast<uintptr_t>(out) % line) % line);
  std::memcpy(out, in, at);
  for (; at + line <= size_bytes; at += line) {
    __builtin_prefetch(in + std::min(at + 32 * line, size_bytes));
    for (size_t part = at; part < at + line; part += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(out + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(in + part)));
    }
  }
  _mm_sfence();  // such stores are not ordered with later ones
#elif defined(__HIP_PLATFORM_CPU__)
  hip_cpu::counting::note_past_cache(size_bytes);  // for the modelled clock
#endif
  std::memcpy(out + at, in + at, size_bytes - at);
}

}  // namespace lesson
