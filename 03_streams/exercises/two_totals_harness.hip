// Runs and verifies the learner's two_totals.hip or our solution, whichever is on the include path.
#include <two_totals.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::PinnedArray<unsigned> h_first(n), h_second(n);
  const lesson::DeviceArray<unsigned> d_first(n), d_second(n);
  const lesson::Stream first, second;
  fill_device(d_first, n);
  fill_device(d_second, n, n);
  poison(h_first, n);
  poison(h_second, n);
  unsigned total = 0, right = 0;
  call([&] { total = two_totals({d_first, h_first, n, first}, {d_second, h_second, n, second}); });
  for (size_t i = 0; i < 2 * n; ++i) right += worked_input(i);
  expect(total == right, "two_totals() did not return the sum of both jobs' results.");
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
