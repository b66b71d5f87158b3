// Visit every device.
//
// visit_devices() must call visit() once for each device, in order, with that device's properties
// and with that device current. It belongs to a library, so when it returns, the caller's current
// device must be what it was before. Fill the four gaps.
#include <hip/hip_runtime.h>

#include "hip_utils.hpp"

// Supplied by the harness. It works on the current device.
void visit(int device, const char* name, int compute_units, int wavefront_size);

void visit_devices() {
  int count = 0;
  // GAP 1: ask how many devices there are.
#ifndef STARTER
  HIP_CHECK(hipGetDeviceCount(&count));
#endif

  // GAP 2: remember which device is current.
#ifndef STARTER
  int callers_device = 0;
  HIP_CHECK(hipGetDevice(&callers_device));
#endif

  for (int device = 0; device < count; ++device) {
    // GAP 3: make the device current, query it, and pass its properties to visit().
#ifdef STARTER
    visit(device, "unknown", 0, 0);
#else
    HIP_CHECK(hipSetDevice(device));
    hipDeviceProp_t properties{};
    HIP_CHECK(hipGetDeviceProperties(&properties, device));
    visit(device, properties.name, properties.multiProcessorCount, properties.warpSize);
#endif
  }

  // GAP 4: make the caller's device current again.
#ifndef STARTER
  HIP_CHECK(hipSetDevice(callers_device));
#endif
}
