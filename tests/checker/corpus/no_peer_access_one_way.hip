// Peer access has a direction. The pointer lies in a struct, beside one that is not used.
// Devices: 2
// CPU only: not every pair of GPUs has peer access.
#include "../corpus.hpp"

struct Halo {
  int *used, *unused;
};
__global__ void mark(Halo halo) {
  halo.used[threadIdx.x] = 1;  // <- note
}

CORPUS_CASE {
  int devices = 0;
  HIP_CHECK(hipGetDeviceCount(&devices));
  if (devices == 1) return true;
  DeviceArray<int> d_used(n);  // <- note
  DeviceArray<int> d_unused(n);
  HIP_CHECK(hipDeviceEnablePeerAccess(devices - 1, 0));
  const OnLastDevice last;
  if (fixed) HIP_CHECK(hipDeviceEnablePeerAccess(0, 0));
  mark<<<1, n>>>({d_used, d_unused});  // <- no-peer-access
  return device_holds(d_used, 1);
}
