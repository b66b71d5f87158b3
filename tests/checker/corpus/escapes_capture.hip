// One launch lacks its stream, so it runs during the capture and not in the graph.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream stream(hipStreamNonBlocking);
  fill<<<1, n>>>(d_data, 0);
  HIP_CHECK(hipDeviceSynchronize());
  const Graph graph(stream, [&] {
    add<<<1, n, 0, stream>>>(d_data, 1);
    add<<<1, n, 0, fixed ? stream.get() : nullptr>>>(d_data, 10);  // <- escapes-capture
  });
  HIP_CHECK(hipDeviceSynchronize());
  for (int i = 0; i < 2; ++i) HIP_CHECK(hipGraphLaunch(graph.executable, stream));
  return device_holds(d_data, 22);
}
