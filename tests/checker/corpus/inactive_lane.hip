// The lanes in the branch read from lane 0, which is not in it.
#include "../corpus.hpp"

__global__ void follow_leader(int* out, bool fixed) {
  const bool leads = threadIdx.x % warpSize == 0;
  int value = leads ? 5 : 0;
  if (fixed || !leads) value = __shfl(value, 0);  // <- inactive-lane
  out[threadIdx.x] = value;
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  follow_leader<<<1, n>>>(d_out, fixed);  // <- note
  return device_holds(d_out, 5);
}
