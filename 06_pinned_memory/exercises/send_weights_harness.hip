// Runs and verifies the learner's send_weights.hip or our solution, whichever is on the include
// path.
#include <send_weights.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::DeviceArray<unsigned> d_weights(n), d_data(n);
  const lesson::Stream stream;
  fill_device(d_data, n);
  call([&] { apply_weights(d_weights, d_data, n, stream); });
  expect_on_device("d_data", d_data, n, [n](size_t i) { return input(n + i) * worked_input(i); });
}

}  // namespace exercise

void read_weights(unsigned* h_weights, size_t n) { exercise::fill(h_weights, n, n); }

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
