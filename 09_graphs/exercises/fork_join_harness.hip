// Runs and verifies the learner's fork_join.hip or our solution, whichever is on the include path.
#include <fork_join.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::DeviceArray<unsigned> d_left(n), d_right(n), d_sums(n);
  const lesson::Stream stream;
  fill_device(d_left, n);
  fill_device(d_right, n);
  const hipGraphExec_t step = build_step(d_left, d_right, d_sums, n);
  if (!expect(step != nullptr, "build_step() returned no executable graph.")) return;
  expect_on_device("d_left, which building the graph must leave alone,", d_left, n, input);

  for (const size_t first : {n, 3 * n}) {
    fill_device(d_left, n, first);
    fill_device(d_right, n, first + n);
    set_device_bytes(d_sums, n);
    call([&] { HIP_CHECK(hipGraphLaunch(step, stream)); });
    expect_on_device("d_sums", d_sums, n, [=](size_t i) {
      return worked_input(first + i) + worked_input(first + n + i);
    });
  }
  HIP_CHECK(hipGraphExecDestroy(step));
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
