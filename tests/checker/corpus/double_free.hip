// The status of hipFree is rarely looked at.
#include "../corpus.hpp"

CORPUS_CASE {
  int* d_data = nullptr;
  HIP_CHECK(hipMalloc(&d_data, bytes));  // <- note
  HIP_CHECK(hipFree(d_data));            // <- note
  if (!fixed) (void)hipFree(d_data);     // <- double-free
  return true;
}
