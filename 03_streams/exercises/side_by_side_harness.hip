// Runs and verifies the learner's side_by_side.hip or our solution, whichever is on the include
// path.
#include <side_by_side.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::DeviceArray<unsigned> d_0(n), d_1(n), d_2(n), d_3(n);
  unsigned* const d_parts[] = {d_0, d_1, d_2, d_3};
  for (size_t part = 0; part < 4; ++part) fill_device(d_parts[part], n, part * n);
  call([&] { side_by_side(d_parts, n); });
  for (size_t part = 0; part < 4; ++part) {
    expect_on_device("a part", d_parts[part], n,
                     [=](size_t i) { return worked_input(part * n + i); });
  }
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
