// Runs and verifies round_trip.hip. The include path selects whose: the learner's, or the solution.
#include <round_trip.hip>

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
