// The host waits for the kernel, and the kernel for the host.
// Never run the faulty variant on a GPU: it spins until its deadline.
#include "../corpus.hpp"

__global__ void await(const unsigned* go) {
  const lesson::Deadline deadline(20000);
  while (!lesson::load_acquire(go) && !deadline.passed()) {  // <- note
    lesson::spin_pause();
  }
}

CORPUS_CASE {
  PinnedArray<unsigned> go(1, hipHostMallocCoherent);  // <- note
  Stream stream;
  *go = 0;
  await<<<1, 1, 0, stream>>>(go);                       // <- note
  if (!fixed) HIP_CHECK(hipStreamSynchronize(stream));  // <- deadlock
  lesson::store_release(go, 1);
  HIP_CHECK(hipStreamSynchronize(stream));
  return true;
}
