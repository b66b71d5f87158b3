// Runs and verifies the learner's in_chunks.hip or our solution, whichever is on the include path.
#include <in_chunks.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::PinnedArray<unsigned> h_in(n), h_out(n);
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream owners[4];
  const hipStream_t streams[] = {owners[0], owners[1], owners[2], owners[3]};
  fill(h_in, n);
  poison(h_out, n);
  set_device_bytes(d_data, n);
  call([&] { in_chunks(h_in, d_data, h_out, n, streams); });
  expect_values("h_out", h_out, n, worked_input);
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial, 4); }
