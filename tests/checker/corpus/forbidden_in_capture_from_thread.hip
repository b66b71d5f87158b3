// A global capture forbids every thread to wait for any stream.
#include "../corpus.hpp"

CORPUS_CASE {
  Stream captured(hipStreamNonBlocking), other(hipStreamNonBlocking);
  hipGraph_t graph;
  const auto mode = fixed ? hipStreamCaptureModeThreadLocal : hipStreamCaptureModeGlobal;
  HIP_CHECK(hipStreamBeginCapture(captured, mode));                // <- note
  std::thread([&] { (void)hipStreamSynchronize(other); }).join();  // <- forbidden-in-capture
  HIP_CHECK(hipStreamEndCapture(captured, &graph));
  HIP_CHECK(hipGraphDestroy(graph));
  return true;
}
