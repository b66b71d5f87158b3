// The same, provoked on purpose and cleared.
#include "../corpus.hpp"

CORPUS_CASE {
  Stream stream;
  hipGraph_t graph;
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));  // <- note
  if (!mended) (void)hipStreamSynchronize(stream);                       // <- handled-capture-error
  if (hipStreamEndCapture(stream, &graph) == hipSuccess) HIP_CHECK(hipGraphDestroy(graph));
  return (hipGetLastError() == hipSuccess) == mended;
}
