// A host-to-device copy is given the direction hipMemcpyDeviceToHost.
#include "../corpus.hpp"

CORPUS_CASE {
  const std::vector<int> h_data(n, 1);
  DeviceArray<int> d_data(n);
  const hipMemcpyKind direction = fixed ? up : down;
  HIP_CHECK(hipMemcpy(d_data, h_data.data(), bytes, direction));  // <- wrong-copy-direction
  return device_holds(d_data, 1);
}
