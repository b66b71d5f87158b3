// Runs and verifies the learner's round_trip.hip or our solution, whichever is on the include path.
#include <round_trip.hip>

#include <cstddef>
#include <vector>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  std::vector<unsigned> h_in(n), h_out(n, ~0u);
  fill(h_in.data(), n);
  call([&] { round_trip(h_in.data(), h_out.data(), n); });
  expect_values("h_out", h_out.data(), n, worked_input);
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
