// What the threads of a block do together: barriers, shuffles and votes.
#pragma once

#include <hip/cpu/launch.h>
#include <hip/cpu/shuffle.h>

namespace hip_cpu {

// As a default argument, it holds the place of the call.
struct CallSite {
  const char* file;
  int line;
  explicit CallSite(const char* in = __builtin_FILE(), int at = __builtin_LINE())
      : file(in), line(at) {}
};

struct Votes {
  unsigned long long yes;
  unsigned long long present;
};

// Stands for the lanes that reach the same call, where the _sync forms name them.
constexpr unsigned long long active_lanes = 0;

Votes barrier_vote(bool predicate, CallSite site);                         // as counts
Votes warp_vote(unsigned long long lanes, bool predicate, CallSite site);  // as masks
void warp_sync(unsigned long long lanes, CallSite site);

// As the width of a shuffle, it stands for warpSize.
constexpr int whole_warp = 0;
unsigned long long warp_shuffle(unsigned long long lanes, unsigned long long bits, Shuffle kind,
                                int operand, int width, CallSite site);

template <class T>
T shuffle(unsigned long long lanes, T value, Shuffle kind, int operand, int width, CallSite site) {
  static_assert(sizeof(T) <= sizeof(unsigned long long), "a shuffle moves at most 8 bytes");
  union {
    unsigned long long bits;
    T value;
  } both = {0};
  both.value = value;
  both.bits = warp_shuffle(lanes, both.bits, kind, operand, width, site);
  return both.value;
}

}  // namespace hip_cpu

#define HIP_CPU_SITE hip_cpu::CallSite site = hip_cpu::CallSite(__builtin_FILE(), __builtin_LINE())

void __syncthreads(const char* file = __builtin_FILE(), int line = __builtin_LINE());
unsigned __lane_id();

inline int __syncthreads_count(int predicate, HIP_CPU_SITE) {
  return static_cast<int>(hip_cpu::barrier_vote(predicate, site).yes);
}
inline int __syncthreads_or(int predicate, HIP_CPU_SITE) {
  return hip_cpu::barrier_vote(predicate, site).yes != 0;
}
inline int __syncthreads_and(int predicate, HIP_CPU_SITE) {
  return hip_cpu::barrier_vote(!predicate, site).yes == 0;
}

inline void __syncwarp(unsigned long long lanes = ~0ULL, HIP_CPU_SITE) {
  hip_cpu::warp_sync(lanes, site);
}
inline unsigned long long __activemask(HIP_CPU_SITE) {
  return hip_cpu::warp_vote(hip_cpu::active_lanes, true, site).present;
}
inline unsigned long long __ballot_sync(unsigned long long lanes, int predicate, HIP_CPU_SITE) {
  return hip_cpu::warp_vote(lanes, predicate, site).yes;
}
inline int __any_sync(unsigned long long lanes, int predicate, HIP_CPU_SITE) {
  return __ballot_sync(lanes, predicate, site) != 0;
}
inline int __all_sync(unsigned long long lanes, int predicate, HIP_CPU_SITE) {
  return __ballot_sync(lanes, !predicate, site) == 0;
}
inline unsigned long long __ballot(int predicate, HIP_CPU_SITE) {
  return __ballot_sync(hip_cpu::active_lanes, predicate, site);
}
inline int __any(int predicate, HIP_CPU_SITE) {
  return __any_sync(hip_cpu::active_lanes, predicate, site);
}
inline int __all(int predicate, HIP_CPU_SITE) {
  return __all_sync(hip_cpu::active_lanes, predicate, site);
}

#define HIP_CPU_SHUFFLE(name, kind)                                                               \
  template <class T>                                                                              \
  T name(T value, int operand, int width = hip_cpu::whole_warp, HIP_CPU_SITE) {                   \
    return hip_cpu::shuffle(hip_cpu::active_lanes, value, hip_cpu::Shuffle::kind, operand, width, \
                            site);                                                                \
  }                                                                                               \
  template <class T>                                                                              \
  T name##_sync(unsigned long long lanes, T value, int operand, int width = hip_cpu::whole_warp,  \
                HIP_CPU_SITE) {                                                                   \
    return hip_cpu::shuffle(lanes, value, hip_cpu::Shuffle::kind, operand, width, site);          \
  }
HIP_CPU_SHUFFLE(__shfl, index)
HIP_CPU_SHUFFLE(__shfl_up, up)
HIP_CPU_SHUFFLE(__shfl_down, down)
HIP_CPU_SHUFFLE(__shfl_xor, butterfly)
#undef HIP_CPU_SHUFFLE
