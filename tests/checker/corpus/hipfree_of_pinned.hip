// Pinned memory goes to hipFree.
#include "../corpus.hpp"

CORPUS_CASE {
  int* h_data = nullptr;
  HIP_CHECK(hipHostMalloc(&h_data, bytes, hipHostMallocDefault));  // <- note
  HIP_CHECK(fixed ? hipHostFree(h_data) : hipFree(h_data));        // <- hipfree-of-pinned
  return true;
}
