// The host's side is the short one, which no runtime can see.
#include "../corpus.hpp"

CORPUS_CASE {
  const std::vector<int> h_data(fixed ? n : n - 1, 1);  // <- note
  DeviceArray<int> d_data(n);
  HIP_CHECK(hipMemcpy(d_data, h_data.data(), bytes, up));  // <- copy-out-of-bounds
  return device_holds(d_data, 1, n - 1);
}
