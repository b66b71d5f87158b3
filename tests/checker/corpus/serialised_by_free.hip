// hipFree in the loop.
#include "../corpus.hpp"

CORPUS_CASE {
  int* d_scratch[4];
  Stream streams[4];
  for (int i = 0; i < 4; ++i) {
    HIP_CHECK(hipMalloc(&d_scratch[i], bytes));
    fill<<<1, n, 0, streams[i]>>>(d_scratch[i], 1);  // <- note
    if (!fixed) HIP_CHECK(hipFree(d_scratch[i]));    // <- serialised-by-free
  }
  for (int i = 0; fixed && i < 4; ++i) HIP_CHECK(hipFree(d_scratch[i]));
  return hipGetLastError() == hipSuccess;
}
