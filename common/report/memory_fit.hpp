/// @file
/// Finds a `--size` that fits in the host's and the device's memory.
#pragma once

#include <string>

#include "../hip_utils.hpp"
#include "host_memory.hpp"
#include "options.hpp"
#include "sizes.hpp"
#include "text.hpp"

namespace lesson {

/// How many arrays of `--size` bytes a lesson allocates.
struct Arrays {
  double on_host;    ///< In host memory, pinned or not.
  double on_device;  ///< In device memory.
};

/// Says which memory is too small, or nothing if both suffice.
inline std::string missing_memory(const hipDeviceProp_t& device, double host_bytes,
                                  double device_bytes) {
  size_t free_bytes = 0, total_bytes = 0;
  HIP_CHECK(hipMemGetInfo(&free_bytes, &total_bytes));
  if (device.integrated) host_bytes += device_bytes;  // both come out of the same memory
  const double available_bytes = host::memory().available_bytes;
  const double spare = 1.03;  // for page tables and the runtime's own needs
  if (!device.integrated && device_bytes * spare > free_bytes) {
    return format_bytes(device_bytes * spare) + " of device memory, but " +
           format_bytes(free_bytes) + " of " + format_bytes(total_bytes) + " is free";
  }
  if (host_bytes * spare > available_bytes) {
    return format_bytes(host_bytes * spare) + " of host memory" +
           (device.integrated ? " (which is also this device's memory)" : "") + ", but " +
           format_bytes(available_bytes) + " is available";
  }
  return "";
}

/// The value of `--size`. A default is halved until it fits; a size that the user chose is refused.
inline size_t fitting_bytes(const Options& options, const hipDeviceProp_t& device, Arrays arrays,
                            double other_host_bytes) {
  const Option& size = options["--size"];
  for (size_t size_bytes = size.number;; size_bytes /= 2) {
    const std::string missing = missing_memory(
        device, arrays.on_host * size_bytes + other_host_bytes, arrays.on_device * size_bytes);
    if (missing.empty()) return size_bytes;
    if (size.given || size_bytes < MiB) {
      options.refuse("--size " + format_bytes(size_bytes) + " needs " + missing);
    }
  }
}

}  // namespace lesson
