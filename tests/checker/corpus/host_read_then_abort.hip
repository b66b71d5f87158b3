// The program aborts before the copy has begun, and the race must still be found.
#include "../corpus.hpp"

__global__ void dawdle() {
  const lesson::Deadline deadline(10);
  while (!deadline.passed()) lesson::spin_pause();
}

CORPUS_CASE {
  PinnedArray<int> h_data(n);
  DeviceArray<int> d_data(n);
  Stream stream;
  h_data[0] = 0;
  dawdle<<<1, 1, 0, stream>>>();
  fill<<<1, n, 0, stream>>>(d_data, 7);
  HIP_CHECK(hipMemcpyAsync(h_data, d_data, bytes, down, stream));  // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(stream));
  if (h_data[0] != 7) std::abort();  // <- host-read-before-wait
  return true;
}
