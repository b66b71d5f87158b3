// The older way to signal the host: fences around a volatile flag.
#include "../corpus.hpp"

__global__ void answer(int* values, volatile int* ready) {
  values[threadIdx.x] = 42;
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0) *ready = 1;
}

CORPUS_CASE {
  PinnedArray<int> values(n, hipHostMallocCoherent), flag(1, hipHostMallocCoherent);
  volatile int* ready = flag;
  *ready = 0;
  answer<<<1, n>>>(values, ready);
  const lesson::Deadline deadline(10000);
  while (*ready == 0 && !deadline.passed()) lesson::spin_pause();
  std::atomic_thread_fence(std::memory_order_acquire);
  return all_are(values, 42);
}
