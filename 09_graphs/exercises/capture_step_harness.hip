// Runs and verifies the learner's capture_step.hip or our solution, whichever is on the include
// path.
#include <capture_step.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::PinnedArray<unsigned> h_in(n), h_out(n);
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream stream;
  fill(h_in, n);
  set_device_bytes(d_data, n);
  const hipGraphExec_t step = build_step(h_in, d_data, h_out, n);
  if (!expect(step != nullptr, "build_step() returned no executable graph.")) return;
  HIP_CHECK(hipDeviceSynchronize());

  for (const size_t first : {n, 2 * n}) {
    fill(h_in, n, first);
    poison(h_out, n);
    call([&] { HIP_CHECK(hipGraphLaunch(step, stream)); });
    HIP_CHECK(hipStreamSynchronize(stream));
    expect_values("h_out, after a launch with new data in h_in,", h_out, n,
                  [=](size_t i) { return worked_input(first + i); });
  }
  HIP_CHECK(hipGraphExecDestroy(step));
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
