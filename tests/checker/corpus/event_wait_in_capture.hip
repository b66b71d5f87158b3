// The event is no part of the capture, but is waited for in the middle of it.
#include "../corpus.hpp"

CORPUS_CASE {
  Stream captured(hipStreamNonBlocking), other(hipStreamNonBlocking);
  Event done;
  hipGraph_t graph;
  HIP_CHECK(hipEventRecord(done, other));
  if (fixed) HIP_CHECK(hipEventSynchronize(done));
  HIP_CHECK(hipStreamBeginCapture(captured, hipStreamCaptureModeGlobal));  // <- note
  if (!fixed) HIP_CHECK(hipEventSynchronize(done));  // <- event-wait-in-capture
  HIP_CHECK(hipStreamEndCapture(captured, &graph));
  HIP_CHECK(hipGraphDestroy(graph));
  return true;
}
