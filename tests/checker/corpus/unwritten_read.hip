// hipMalloc does not clear memory, though fresh memory often is zero.
#include "../corpus.hpp"

__global__ void count(int* total) {
  atomicAdd(total, 1);  // <- unwritten-read
}

CORPUS_CASE {
  DeviceArray<int> d_total(1);  // <- note
  if (fixed) HIP_CHECK(hipMemset(d_total, 0, sizeof(int)));
  count<<<1, n>>>(d_total);  // <- note
  return device_holds(d_total, n, 1);
}
