// Every thread raises one flag.
#include "../corpus.hpp"

__global__ void raise_flag(int* found, bool fixed) {
  if (fixed) atomicExch(found, 1);
  if (!fixed) *found = 1;  // <- same-value-store
}

CORPUS_CASE {
  DeviceArray<int> d_found(1);
  HIP_CHECK(hipMemset(d_found, 0, sizeof(int)));
  raise_flag<<<4, 64>>>(d_found, fixed);
  return device_holds(d_found, 1, 1);
}
