// Two streams of one device do share its variable.
// Devices: 2
#include "../corpus.hpp"

__device__ int total;  // <- note
__global__ void count() { ++total; }

CORPUS_CASE {
  const OnLastDevice last;
  Stream first, second;
  count<<<1, 1, 0, first>>>();                   // <- note
  count<<<1, 1, 0, fixed ? first : second>>>();  // <- stream-race
  int h_total = 0;
  HIP_CHECK(hipMemcpyFromSymbol(&h_total, total, sizeof h_total));
  return h_total == 2;
}
