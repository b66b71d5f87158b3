// The last thread sets the flag, but the other threads may not have written yet.
#include "../corpus.hpp"

__global__ void answer(int* values, unsigned* ready, bool meet) {
  values[threadIdx.x] = 42;  // <- note
  if (meet) {
    __threadfence_system();
    __syncthreads();
  }
  if (threadIdx.x == blockDim.x - 1) lesson::store_release(ready, 1);
}

CORPUS_CASE {
  PinnedArray<int> values(n, hipHostMallocCoherent);  // <- note
  PinnedArray<unsigned> ready(1, hipHostMallocCoherent);
  ready[0] = 0;
  answer<<<1, n>>>(values, ready, fixed);  // <- note
  const lesson::Deadline deadline(10000);
  while (lesson::load_acquire(ready) == 0 && !deadline.passed()) lesson::spin_pause();
  return values[0] == 42;  // <- host-read-before-wait
}
