// The host reads through a pointer from hipMalloc.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);  // <- note
  fill<<<1, n>>>(d_data, 7);
  const std::vector<int> h_data = fetch(d_data);
  return (fixed ? h_data[3] : d_data[3]) == 7;  // <- host-uses-device-memory
}
