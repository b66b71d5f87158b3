// Runs and verifies the learner's block_sums.hip or our solution, whichever is on the include path.
#include <block_sums.hip>

#include <algorithm>
#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const size_t blocks = lesson::blocks_for(n, 256);
  const lesson::DeviceArray<unsigned> d_data(n), d_sums(blocks);
  fill_device(d_data, n);
  set_device_bytes(d_sums, blocks);
  call([&] { block_sums(d_data, n, d_sums); });
  expect_on_device("d_sums", d_sums, blocks, [n](size_t block) {
    unsigned sum = 0;
    for (size_t i = 256 * block; i < std::min(n, 256 * (block + 1)); ++i) sum += worked_input(i);
    return sum;
  });
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
