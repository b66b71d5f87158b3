// Managed memory needs the wait too.
// CPU only: the tests never use managed memory on a GPU.
#include "../corpus.hpp"

CORPUS_CASE {
  int* data = nullptr;
  HIP_CHECK(hipMallocManaged(&data, bytes));  // <- note
  fill<<<1, n>>>(data, 7);                    // <- note
  if (fixed) HIP_CHECK(hipDeviceSynchronize());
  const int first = data[0];  // <- host-read-before-wait
  HIP_CHECK(hipFree(data));
  return first == 7;
}
