// Count the devices, select each in turn, and ask what it is.
//
//   hipcc -std=c++17 -I ../common minimal.hip -o minimal && ./minimal
#include <hip/hip_runtime.h>

#include <cstdio>

#include "hip_utils.hpp"

int main() {
  lesson::require_device();

  // Every HIP call returns a status. HIP_CHECK ends the program unless that is hipSuccess.
  int device_count = 0;
  HIP_CHECK(hipGetDeviceCount(&device_count));

  int wrong = 0;
  for (int device = 0; device < device_count; ++device) {
    hipDeviceProp_t props;
    HIP_CHECK(hipGetDeviceProperties(&props, device));
    std::printf("Device %d: %s (%s)\n", device, props.name, props.gcnArchName);
    std::printf("  %d multiprocessors, wavefronts of %d threads\n", props.multiProcessorCount,
                props.warpSize);

    // Most calls take no device number. They act on the current device, which this call selects.
    HIP_CHECK(hipSetDevice(device));
    size_t free_bytes = 0, total_bytes = 0;
    HIP_CHECK(hipMemGetInfo(&free_bytes, &total_bytes));
    std::printf("  %zu MiB free of %zu MiB\n", free_bytes >> 20, total_bytes >> 20);

    int current = -1;
    HIP_CHECK(hipGetDevice(&current));
    wrong += current != device || free_bytes > total_bytes;
  }

  std::printf("%d found, %d wrong\n", device_count, wrong);
  return wrong != 0;
}
