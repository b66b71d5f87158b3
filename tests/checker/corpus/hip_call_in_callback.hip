// The callback asks HIP a question.
#include "../corpus.hpp"

void notice(hipStream_t stream, hipError_t, void* mended) {
  if (!*static_cast<bool*>(mended)) (void)hipStreamQuery(stream);  // <- hip-call-in-callback
}

CORPUS_CASE {
  Stream stream;
  HIP_CHECK(hipStreamAddCallback(stream, notice, &mended, 0));  // <- note
  HIP_CHECK(hipStreamSynchronize(stream));
  return true;
}
