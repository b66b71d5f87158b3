// Sleeping does not synchronize. A query that returned success does.
#include "../corpus.hpp"

CORPUS_CASE {
  PinnedArray<int> h_data(n);  // <- note
  DeviceArray<int> d_data(n);
  Stream stream;
  fill<<<1, n, 0, stream>>>(d_data, 7);
  HIP_CHECK(hipMemcpyAsync(h_data, d_data, bytes, down, stream));  // <- note
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  while (fixed && hipStreamQuery(stream) == hipErrorNotReady) std::this_thread::yield();
  return std::count(h_data + 0, h_data + n, 7) == n;  // <- host-read-before-wait
}
