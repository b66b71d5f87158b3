// A graph keeps the address of a vector's elements, which move when the vector grows.
#include "../corpus.hpp"

CORPUS_CASE {
  std::vector<int> h_data(n, 4);  // <- note
  if (fixed) h_data.reserve(2 * n);
  DeviceArray<int> d_data(n);
  Stream stream;
  const Graph graph(stream, [&] {
    HIP_CHECK(hipMemcpyAsync(d_data, h_data.data(), bytes, up, stream));  // <- note
  });
  h_data.push_back(4);                                  // <- note
  HIP_CHECK(hipGraphLaunch(graph.executable, stream));  // <- graph-use-after-free
  return device_holds(d_data, 4);
}
