// The host takes hipFree for a wait, which it is not for memory from hipMallocAsync.
#include "../corpus.hpp"

CORPUS_CASE {
  PinnedArray<int> h_data(n);
  Stream stream;
  void* d_spare = nullptr;
  HIP_CHECK(fixed ? hipMalloc(&d_spare, bytes) : hipMallocAsync(&d_spare, bytes, stream));
  fill<<<1, n, 0, stream>>>(h_data, 1);               // <- note
  HIP_CHECK(hipFree(d_spare));                        // <- note
  return std::count(h_data + 0, h_data + n, 1) == n;  // <- host-read-before-wait
}
