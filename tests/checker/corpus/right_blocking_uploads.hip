// What hipMemcpy does promise: earlier work has ended, and the source may be changed.
#include "../corpus.hpp"

CORPUS_CASE {
  std::vector<int> h_data(n, 1);
  PinnedArray<int> h_pinned(n);
  DeviceArray<int> d_first(n), d_second(n);
  Stream stream(hipStreamNonBlocking);
  HIP_CHECK(hipMemcpyAsync(d_first, h_data.data(), bytes, up, nullptr));
  fill<<<1, n>>>(h_pinned, 3);
  HIP_CHECK(hipMemcpy(d_second, h_data.data(), bytes, up));
  std::fill(h_data.begin(), h_data.end(), h_pinned[0]);
  add<<<1, n, 0, stream>>>(d_first, 1);
  HIP_CHECK(hipMemcpy(d_second, h_pinned, bytes, up));
  add<<<1, n, 0, stream>>>(d_second, 1);
  return device_holds(d_first, 2) && device_holds(d_second, 4);
}
