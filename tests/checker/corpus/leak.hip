// Allocated in a loop, and never freed.
#include "../corpus.hpp"

CORPUS_CASE {
  for (int i = 0; i < 3; ++i) {
    int* d_data = nullptr;
    HIP_CHECK(hipMalloc(&d_data, bytes));  // <- leak
    if (fixed) HIP_CHECK(hipFree(d_data));
  }
  return true;
}
