// Runs and verifies preview.hip. The include path selects whose: the learner's, or the solution.
#include <preview.hip>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  if (session.wrong) return;  // each trial could wait out its patience again
  const lesson::PinnedArray<Board> board(1, hipHostMallocCoherent | hipHostMallocMapped);
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream stream(hipStreamNonBlocking);
  board[0] = Board{};
  fill_device(d_data, n);
  unsigned sum = 0, right = 0;
  call([&] { sum = preview(d_data, n, board, stream); });
  for (size_t i = 0; i < 256; ++i) right += worked_input(i);
  expect(sum == right, "preview() did not return the sum of the first 256 results.");
  expect_on_device("d_data", d_data, n, worked_input);
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial, 256); }
