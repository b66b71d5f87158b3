// Calls fail, and each time the program looks at the error and copes.
#include "../corpus.hpp"

CORPUS_CASE {
  void* d_spare = nullptr;
  const size_t too_much = size_t{1} << 46;
  const hipError_t status = hipMalloc(&d_spare, too_much);
  (void)hipGetLastError();
  (void)hipMalloc(&d_spare, too_much);
  const hipError_t fetched = hipGetLastError();
  int device = 3;
  while (hipSetDevice(device) != hipSuccess) --device;
  (void)hipSetDevice(0);
  (void)hipGetLastError();
  (void)hipStreamQuery(nullptr);
  return status != hipSuccess && fetched != hipSuccess;
}
