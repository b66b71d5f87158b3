// Runs and verifies the learner's join_streams.hip or our solution, whichever is on the include
// path.
#include <join_streams.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::DeviceArray<unsigned> d_parts(3 * n), d_sums(n);
  const lesson::Stream owners[3], joined;
  const hipStream_t streams[] = {owners[0], owners[1], owners[2]};
  fill_device(d_parts, 3 * n);
  set_device_bytes(d_sums, n);
  call([&] { join_streams(d_parts, d_sums, n, streams, joined); });
  expect_on_device("d_sums", d_sums, n, [n](size_t i) {
    return worked_input(i) + worked_input(n + i) + worked_input(2 * n + i);
  });
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
