// Runs and verifies the learner's preview.hip or our solution, whichever is on the include path.
// Only the grader's backend runs threads in a known order, so only there is work() watched.
#include <hip/hip_runtime.h>
#ifdef __HIP_PLATFORM_CPU__
#define work watched_work
#endif
#include <preview.hip>
#undef work

#include <cstddef>

#include "harness.hpp"

#ifdef __HIP_PLATFORM_CPU__
__managed__ const Board* watched_board;
__managed__ unsigned worked_after_flag;

__device__ unsigned watched_work(unsigned x) {
  if (__atomic_load_n(&watched_board->ready, __ATOMIC_RELAXED)) atomicOr(&worked_after_flag, 1);
  return work(x);
}
#endif

namespace exercise {

void trial(size_t n) {
  if (session.wrong) return;  // or each trial might wait for its whole time limit
  const lesson::PinnedArray<Board> board(1, hipHostMallocCoherent | hipHostMallocMapped);
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream stream(hipStreamNonBlocking);
  board[0] = Board{};
  fill_device(d_data, n);
#ifdef __HIP_PLATFORM_CPU__
  watched_board = board;
  worked_after_flag = 0;
#endif
  unsigned sum = 0, right = 0;
  call([&] { sum = preview(d_data, n, board, stream); });
  for (size_t i = 0; i < 256; ++i) right += worked_input(i);
  expect(sum == right, "preview() did not return the sum of the first 256 results.");
  expect_on_device("d_data", d_data, n, worked_input);
#ifdef __HIP_PLATFORM_CPU__
  expect(!session.rules_apply || worked_after_flag,
         "The flag is set only when all the work is done. Set it as soon as the preview is there.");
#endif
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial, 256); }
