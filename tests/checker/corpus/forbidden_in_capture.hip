// A capturing stream runs nothing, so it cannot be waited for.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream stream;
  hipGraph_t graph;
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));  // <- note
  fill<<<1, n, 0, stream>>>(d_data, 1);
  if (!fixed) (void)hipStreamSynchronize(stream);  // <- forbidden-in-capture
  HIP_CHECK(hipStreamEndCapture(stream, &graph));
  HIP_CHECK(hipGraphDestroy(graph));
  return true;
}
