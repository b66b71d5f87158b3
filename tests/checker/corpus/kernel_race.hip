// Every thread adds to one address.
#include "../corpus.hpp"

__global__ void count(int* total, bool fixed) {
  if (fixed) atomicAdd(total, 1);
  if (!fixed) *total += 1;  // <- kernel-race
}

CORPUS_CASE {
  DeviceArray<int> d_total(1);  // <- note
  HIP_CHECK(hipMemset(d_total, 0, sizeof(int)));
  count<<<4, 64>>>(d_total, fixed);  // <- note
  return device_holds(d_total, 256, 1);
}
