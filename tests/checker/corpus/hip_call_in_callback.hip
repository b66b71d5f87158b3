// The callback calls HIP.
#include "../corpus.hpp"

void notice(hipStream_t stream, hipError_t, void* fixed) {
  if (!*static_cast<bool*>(fixed)) (void)hipStreamQuery(stream);  // <- hip-call-in-callback
}

CORPUS_CASE {
  Stream stream;
  HIP_CHECK(hipStreamAddCallback(stream, notice, &fixed, 0));  // <- note
  HIP_CHECK(hipStreamSynchronize(stream));
  return true;
}
