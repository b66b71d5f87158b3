// Whichever device is current, such a copy comes before later work on both default streams.
// Devices: 2
#include "../corpus.hpp"

CORPUS_CASE {
  int devices = 0;
  HIP_CHECK(hipGetDeviceCount(&devices));
  DeviceArray<int> d_from(n);
  int* d_to = nullptr;
  if (const OnLastDevice last; hipMalloc(&d_to, bytes) != hipSuccess) return false;
  bool right = true;
  for (const int value : {1, 2}) {
    fill<<<1, n>>>(d_from, value);
    HIP_CHECK(value == 1 ? hipMemcpyPeer(d_to, devices - 1, d_from, 0, bytes)
                         : hipMemcpy(d_to, d_from, bytes, hipMemcpyDeviceToDevice));
    const OnLastDevice last;
    add<<<1, n>>>(d_to, 10);
    right = device_holds(d_to, value + 10) && right;
  }
  HIP_CHECK(hipFree(d_to));
  return right;
}
