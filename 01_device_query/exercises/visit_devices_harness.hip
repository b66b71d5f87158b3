// Runs and verifies the learner's visit_devices.hip or our solution, whichever is on the include
// path.
#include <visit_devices.hip>

#include <cstddef>
#include <string_view>

#include "harness.hpp"

namespace exercise {

int visits = 0;

int current_device() {
  int device = 0;
  HIP_CHECK(hipGetDevice(&device));
  return device;
}

void trial(size_t n) {
  int count = 0;
  HIP_CHECK(hipGetDeviceCount(&count));
  const int callers_device = static_cast<int>(n % count);
  HIP_CHECK(hipSetDevice(callers_device));
  visits = 0;
  visit_devices();
  expect(visits == count, "visit() was not called once for each device. Ask HIP for the count.");
  expect(current_device() == callers_device, "The caller's current device was not restored.");
  HIP_CHECK(hipSetDevice(0));
}

}  // namespace exercise

void visit(int device, const char* name, int compute_units, int wavefront_size) {
  using exercise::expect;
  if (!expect(device == exercise::visits++, "The devices were not visited in order.")) return;
  expect(exercise::current_device() == device, "A device was not current while it was visited.");
  hipDeviceProp_t properties{};
  HIP_CHECK(hipGetDeviceProperties(&properties, device));
  expect(name && std::string_view(name) == properties.name, "visit() was given a wrong name.");
  expect(compute_units == properties.multiProcessorCount,
         "visit() was given a wrong number of compute units.");
  expect(wavefront_size == properties.warpSize,
         "visit() was given a wrong wavefront size. It differs between devices, so query it.");
}

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
