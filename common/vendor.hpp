/// @file
/// The few things that really differ between backends, so that no lesson needs an `#ifdef`.
#pragma once

#include <hip/hip_runtime.h>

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

}  // namespace lesson
