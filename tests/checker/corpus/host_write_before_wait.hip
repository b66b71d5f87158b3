// The source is refilled while its upload may still be reading it.
#include "../corpus.hpp"

CORPUS_CASE {
  PinnedArray<int> h_data(n);  // <- note
  DeviceArray<int> d_data(n);
  Stream stream;
  std::fill(h_data + 0, h_data + n, 1);
  HIP_CHECK(hipMemcpyAsync(d_data, h_data, bytes, up, stream));  // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(stream));
  std::memset(h_data, 0, bytes);  // <- host-write-before-wait
  return device_holds(d_data, 1);
}
