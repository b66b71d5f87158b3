// The second stream never joined the capture, so its memset is not replayed.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream stream;
  Stream side;  // <- note
  const Graph graph(stream, [&] {
    HIP_CHECK(hipMemsetAsync(d_data, 0, bytes, fixed ? stream : side));  // <- escapes-capture
    add<<<1, n, 0, stream>>>(d_data, 1);
  });
  HIP_CHECK(hipDeviceSynchronize());
  HIP_CHECK(hipGraphLaunch(graph.executable, stream));
  return device_holds(d_data, 1);
}
