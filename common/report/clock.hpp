/// @file
/// Which clock the timers read: the real one, or the CPU backend's model of a GPU.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <string>

namespace lesson {

/// The GPU whose times are being modelled. Empty if the times are real.
inline std::string modelled_device() {
#ifdef __HIP_PLATFORM_CPU__
  return hip_cpu::modelled_device();
#else
  return "";
#endif
}

/// Takes over from the runtime the duty to say which clock is read. Returns false if no model was
/// asked for, and so there is nothing to say.
inline bool take_over_clock_notes() {
#ifdef __HIP_PLATFORM_CPU__
  return hip_cpu::take_over_clock_notes();
#else
  return false;
#endif
}

/// Goes after a warm-up, whose times are not shown.
inline void forget_times_told() {
#ifdef __HIP_PLATFORM_CPU__
  hip_cpu::forget_times_told();
#endif
}

/// Says that the times are modelled, or why they are not, unless that has been said.
inline void print_clock_note() {
#ifdef __HIP_PLATFORM_CPU__
  const std::string note = hip_cpu::take_clock_note();
  if (!note.empty()) std::printf("%s\n", note.c_str());
#endif
}

}  // namespace lesson
