// hipFree does not wait if its memory is from hipMallocAsync.
#include "../corpus.hpp"

CORPUS_CASE {
  Stream stream;
  void* d_data = nullptr;
  HIP_CHECK(hipMallocAsync(&d_data, bytes, stream));        // <- note
  fill<<<1, n, 0, stream>>>(static_cast<int*>(d_data), 1);  // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(stream));
  HIP_CHECK(hipFree(d_data));  // <- free-before-wait
  return hipDeviceSynchronize() == hipSuccess;
}
