// An incomplete preview.
//
// The kernel writes a short preview to pinned (page-locked) memory, sets a flag, and goes on with
// the rest of its job. preview() returns the preview's sum as soon as the flag is set. The flag is
// written and read correctly, with release and acquire. Still the sum is sometimes wrong.
//
// Find out why, and fix it. The host must not wait for the kernel to end.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"
#include "vendor.hpp"

constexpr unsigned block_size = 256;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

// In coherent pinned memory. `ready` is 0 at first.
struct Board {
  unsigned values[block_size];
  unsigned ready;
};

// One block. n is at least block_size.
__global__ void process_with_preview(unsigned* data, size_t n, Board* board) {
  board->values[threadIdx.x] = work(data[threadIdx.x]);
#ifndef STARTER
  // A release covers the writes of its own thread. So each thread first makes its write visible
  // to the host, and thread 0 waits until all have done so.
  __threadfence_system();
  __syncthreads();
#endif
  if (threadIdx.x == 0) lesson::store_release(&board->ready, 1);

  for (size_t i = threadIdx.x; i < n; i += block_size) data[i] = work(data[i]);
}

// Returns 0 if the flag is not set within five seconds.
unsigned preview(unsigned* d_data, size_t n, Board* board, hipStream_t stream) {
  process_with_preview<<<1, block_size, 0, stream>>>(d_data, n, board);
  HIP_CHECK_LAUNCH();

  const lesson::Deadline deadline(5000);
  while (lesson::load_acquire(&board->ready) == 0) {
    if (deadline.passed()) return 0;
    lesson::spin_pause();
  }
  unsigned sum = 0;
  for (const unsigned value : board->values) sum += value;
  return sum;
}
