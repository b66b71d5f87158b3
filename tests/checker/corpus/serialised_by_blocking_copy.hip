// hipMemcpy in the loop.
#include "../corpus.hpp"

CORPUS_CASE {
  PinnedArray<int> h_data(4 * n);
  DeviceArray<int> d_data(4 * n);
  Stream streams[4];
  for (int i = 0; i < 4; ++i) {
    int *to = h_data + i * n, *from = d_data + i * n;
    fill<<<1, n, 0, streams[i]>>>(from, 1);  // <- note
    if (fixed) HIP_CHECK(hipMemcpyAsync(to, from, bytes, down, streams[i]));
    if (!fixed) HIP_CHECK(hipMemcpy(to, from, bytes, down));  // <- serialised-by-blocking-copy
  }
  HIP_CHECK(hipDeviceSynchronize());
  return all_are(h_data, 1, 4 * n);
}
