// The host names a __device__ variable directly.
// CPU only: GPU compilers warn of it.
#include "../corpus.hpp"

__device__ int total;  // <- note
__global__ void set_total() { total = 7; }

CORPUS_CASE {
  int value = 0;
  set_total<<<1, 1>>>();
  HIP_CHECK(hipMemcpyFromSymbol(&value, total, sizeof value));
  if (!fixed) value = total;  // <- host-uses-device-memory
  return value == 7;
}
