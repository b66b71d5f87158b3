// Runs and verifies the learner's try_launch.hip or our solution, whichever is on the include path.
#include <try_launch.hip>

#include <algorithm>
#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  hipDeviceProp_t properties{};
  HIP_CHECK(hipGetDeviceProperties(&properties, 0));
  const size_t limit = properties.maxThreadsPerBlock, threads = std::min(n, limit);
  const lesson::DeviceArray<unsigned> d_data(limit + n);
  fill_device(d_data, limit + n);

  const bool refused = try_launch(d_data, limit + n) != hipSuccess;
  expect(refused, "try_launch() returned hipSuccess for a block larger than the device allows.");
  // Fetching an error that the learner missed would hide it from the checker.
  if (!refused) return;
  expect(hipGetLastError() == hipSuccess,
         "After a refusal the error is still stored, so the next check would fail too.");

  hipError_t status = hipSuccess;
  call([&] { status = try_launch(d_data, threads); });
  expect(status == hipSuccess,
         "try_launch() returned an error for a block that the device accepts.");
  expect_on_device("d_data", d_data, threads, worked_input);
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
