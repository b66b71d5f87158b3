// The host refills what a graph's copy may still be reading.
#include "../corpus.hpp"

CORPUS_CASE {
  PinnedArray<int> h_data(n);
  DeviceArray<int> d_data(n);
  Stream stream;  // <- note
  const Graph graph(stream, [&] {
    HIP_CHECK(hipMemcpyAsync(d_data, h_data, bytes, up, stream));  // <- note
  });
  std::memset(h_data, 0, bytes);
  HIP_CHECK(hipGraphLaunch(graph.executable, stream));  // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(stream));
  std::memset(h_data, 0, bytes);  // <- host-write-before-wait
  return device_holds(d_data, 0);
}
