// In a graph, a copy of pageable memory does not make the host wait.
#include "../corpus.hpp"

CORPUS_CASE {
  int* h_data = static_cast<int*>(std::calloc(n, sizeof(int)));  // <- note
  DeviceArray<int> d_data(n);
  Stream stream;
  const Graph graph(stream, [&] {
    HIP_CHECK(hipMemcpyAsync(d_data, h_data, bytes, up, stream));  // <- note
  });
  HIP_CHECK(hipGraphLaunch(graph.executable, stream));  // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(stream));
  std::free(h_data);  // <- free-before-wait
  return device_holds(d_data, 0);
}
