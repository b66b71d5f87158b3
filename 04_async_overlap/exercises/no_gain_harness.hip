// Runs and verifies the learner's no_gain.hip or our solution, whichever is on the include path.
#include <no_gain.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::PinnedArray<unsigned> h_in(n);
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream owners[4];
  const hipStream_t streams[] = {owners[0], owners[1], owners[2], owners[3]};
  fill(h_in, n);
  unsigned sum = 0, right = 0;
  call([&] { sum = checksum(h_in, d_data, n, streams); });
  for (size_t i = 0; i < n; ++i) right += worked_input(i);
  expect(sum == right, "checksum() did not return the sum of work() over all n elements.");
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial, 4); }
