// The kernel raises its flag before it writes what the flag stands for.
#include "../corpus.hpp"

__global__ void answer(int* value, unsigned* ready, bool fixed) {
  if (!fixed) lesson::store_release(ready, 1);
  *value = 42;  // <- note
  if (fixed) lesson::store_release(ready, 1);
}

CORPUS_CASE {
  PinnedArray<int> value(1, hipHostMallocCoherent);
  PinnedArray<unsigned> ready(1, hipHostMallocCoherent);
  *value = 0;
  *ready = 0;
  answer<<<1, 1>>>(value, ready, fixed);  // <- note
  const lesson::Deadline deadline(10000);
  while (lesson::load_acquire(ready) == 0) {
    if (deadline.passed()) return false;
    lesson::spin_pause();
  }
  return *value == 42;  // <- host-read-before-wait
}
