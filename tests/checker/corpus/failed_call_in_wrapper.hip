// The wrapper hands the status on, and its caller drops it. The program still exits with 0.
#include "../corpus.hpp"

hipError_t reserve(void** pointer, size_t size) {
  return hipMalloc(pointer, size);  // <- failed-call
}

CORPUS_CASE {
  void* d_spare = nullptr;
  const size_t too_much = size_t{1} << 46;
  if (!fixed) (void)reserve(&d_spare, too_much);  // <- note
  if (fixed && reserve(&d_spare, too_much) != hipSuccess) HIP_CHECK(reserve(&d_spare, bytes));
  HIP_CHECK(hipFree(d_spare));
  (void)hipGetLastError();
  return true;
}
