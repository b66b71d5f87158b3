// The buffer is allocated before hipSetDevice, so it is on device 0.
// Devices: 2
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_early(n);  // <- note
  const OnLastDevice last;
  DeviceArray<int> d_late(n);
  int* d_data = fixed ? d_late : d_early;
  fill<<<1, n>>>(d_data, 1);  // <- no-peer-access
  return device_holds(d_data, 1);
}
