// Each upload blocks the host, so the next stream gets nothing to do.
#include "../corpus.hpp"

CORPUS_CASE {
  std::vector<int> pageable(4 * n);
  PinnedArray<int> pinned(4 * n);
  int* h_data = fixed ? pinned.get() : pageable.data();
  std::fill(h_data, h_data + 4 * n, 1);
  DeviceArray<int> d_data(4 * n);
  Stream streams[4];
  for (int i = 0; i < 4; ++i) {
    int *to = d_data + i * n, *from = h_data + i * n;
    HIP_CHECK(hipMemcpyAsync(to, from, bytes, up, streams[i]));  // <- serialised-by-pageable
    add<<<1, n, 0, streams[i]>>>(to, 1);
  }
  return device_holds(d_data, 2, 4 * n);
}
