// A call that a capture forbids is made on purpose, and its error is cleared.
#include "../corpus.hpp"

CORPUS_CASE {
  Stream stream;
  hipGraph_t graph;
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));  // <- note
  if (!fixed) (void)hipStreamSynchronize(stream);                        // <- handled-capture-error
  if (hipStreamEndCapture(stream, &graph) == hipSuccess) HIP_CHECK(hipGraphDestroy(graph));
  return (hipGetLastError() == hipSuccess) == fixed;
}
