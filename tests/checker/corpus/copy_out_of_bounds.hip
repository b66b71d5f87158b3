// The allocation counted elements, and the copy counts bytes.
#include "../corpus.hpp"

CORPUS_CASE {
  const std::vector<int> h_data(n, 1);
  DeviceArray<char> d_data(fixed ? bytes : n);             // <- note
  HIP_CHECK(hipMemcpy(d_data, h_data.data(), bytes, up));  // <- copy-out-of-bounds
  return true;
}
