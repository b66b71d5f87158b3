// Right today, because a download into pageable memory blocks. Wrong once it is pinned.
#include "../corpus.hpp"

CORPUS_CASE {
  std::vector<int> h_data(n);  // <- note
  DeviceArray<int> d_data(n);
  Stream stream;
  fill<<<1, n, 0, stream>>>(d_data, 7);
  HIP_CHECK(hipMemcpyAsync(h_data.data(), d_data, bytes, down, stream));  // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(stream));
  const int last = h_data[n - 1];  // <- relies-on-pageable-copy
  HIP_CHECK(hipStreamSynchronize(stream));
  return last == 7;
}
