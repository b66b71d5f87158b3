// hipHostFree waits for the device that allocated the memory, and another one still copies it.
// Devices: 2
#include "../corpus.hpp"

CORPUS_CASE {
  int* h_data = nullptr;
  HIP_CHECK(hipHostMalloc(&h_data, bytes, hipHostMallocPortable));  // <- note
  std::fill(h_data, h_data + n, 1);
  const OnLastDevice last;
  DeviceArray<int> d_data(n);
  HIP_CHECK(hipMemcpyAsync(d_data, h_data, bytes, up, nullptr));  // <- note
  if (fixed) HIP_CHECK(hipDeviceSynchronize());
  HIP_CHECK(hipHostFree(h_data));  // <- free-before-wait
  return device_holds(d_data, 1);
}
