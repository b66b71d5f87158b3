// Another stream does a job of its own during a capture.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n), d_other(n);
  Stream stream, side;
  const Graph graph(stream, [&] {
    fill<<<1, n, 0, stream>>>(d_data, 1);
    fill<<<1, n, 0, side>>>(d_other, 2);
  });
  HIP_CHECK(hipGraphLaunch(graph.executable, stream));
  return device_holds(d_data, 1) && device_holds(d_other, 2);
}
