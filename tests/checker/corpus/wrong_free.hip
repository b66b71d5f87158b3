// Device memory goes to hipHostFree, and pinned memory to free.
#include "../corpus.hpp"

CORPUS_CASE {
  int *d_data = nullptr, *h_data = nullptr;
  HIP_CHECK(hipMalloc(&d_data, bytes));                            // <- note
  HIP_CHECK(hipHostMalloc(&h_data, bytes, hipHostMallocDefault));  // <- note
  if (fixed) return hipFree(d_data) == hipSuccess && hipHostFree(h_data) == hipSuccess;
  (void)hipHostFree(d_data);  // <- wrong-free
  std::free(h_data);          // <- wrong-free
  return true;
}
