// The kernel is launched after hipFree.
#include "../corpus.hpp"

__global__ void mark(int* data) {
  data[threadIdx.x] = 1;  // <- use-after-free
}

CORPUS_CASE {
  int* d_data = nullptr;
  HIP_CHECK(hipMalloc(&d_data, bytes));    // <- note
  if (!fixed) HIP_CHECK(hipFree(d_data));  // <- note
  mark<<<1, n>>>(d_data);                  // <- note
  if (fixed) HIP_CHECK(hipFree(d_data));
  return hipDeviceSynchronize() == hipSuccess;
}
