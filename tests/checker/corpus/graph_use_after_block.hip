// Each captured copy keeps the address of a variable that ends with its pass of the loop.
#include "../corpus.hpp"

CORPUS_CASE {
  const int values[2] = {3, 4};
  DeviceArray<int> d_data(2);
  Stream stream;
  const Graph graph(stream, [&] {
    for (int i = 0; i < 2; ++i) {
      const int copy = values[i];
      const int& same = values[i];
      HIP_CHECK(hipMemcpyAsync(d_data + i, fixed ? &same : &copy, 4, up, stream));  // <- note
    }
  });
  HIP_CHECK(hipGraphLaunch(graph.executable, stream));  // <- graph-use-after-free
  return fetch(d_data, 2) == std::vector<int>{3, 4};
}
