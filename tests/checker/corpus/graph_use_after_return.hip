// A captured copy reads a local variable of a function that returns before the launch.
#include "../corpus.hpp"

void queue_upload(int* d_value, const int* lasting, hipStream_t stream) {
  const int local = 4;
  const int* h_value = lasting ? lasting : &local;
  HIP_CHECK(hipMemcpyAsync(d_value, h_value, sizeof(int), up, stream));  // <- note
}

CORPUS_CASE {
  const int lasting = 4;
  DeviceArray<int> d_value(1);
  Stream stream;
  const Graph graph(stream, [&] {
    queue_upload(d_value, fixed ? &lasting : nullptr, stream);  // <- note
  });
  HIP_CHECK(hipGraphLaunch(graph.executable, stream));  // <- graph-use-after-free
  return device_holds(d_value, 4, 1);
}
