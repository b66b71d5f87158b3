// One chunk too many: its copy begins where the buffer ends.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);  // <- note
  const std::vector<int> h_part(n / 4, 6);
  for (int k = 0; k < (fixed ? 4 : 5); ++k) {
    int* d_part = d_data + k * n / 4;
    HIP_CHECK(hipMemcpy(d_part, h_part.data(), bytes / 4, up));  // <- copy-out-of-bounds
  }
  return device_holds(d_data, 6);
}
