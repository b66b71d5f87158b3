// A captured fork whose branches touch the same memory, replayed three times.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream trunk, branch;
  Event forked, joined;
  hipGraph_t graph;
  hipGraphExec_t replay;
  HIP_CHECK(hipStreamBeginCapture(trunk, hipStreamCaptureModeGlobal));
  if (!fixed) HIP_CHECK(hipEventRecord(forked, trunk));
  fill<<<1, n, 0, trunk>>>(d_data, 1);  // <- note
  if (fixed) HIP_CHECK(hipEventRecord(forked, trunk));
  HIP_CHECK(hipStreamWaitEvent(branch, forked, 0));
  add<<<1, n, 0, branch>>>(d_data, 1);  // <- stream-race
  HIP_CHECK(hipEventRecord(joined, branch));
  HIP_CHECK(hipStreamWaitEvent(trunk, joined, 0));
  HIP_CHECK(hipStreamEndCapture(trunk, &graph));
  HIP_CHECK(hipGraphInstantiate(&replay, graph, nullptr, nullptr, 0));
  for (int i = 0; i < 3; ++i) HIP_CHECK(hipGraphLaunch(replay, trunk));
  const bool right = device_holds(d_data, 2);
  HIP_CHECK(hipGraphExecDestroy(replay));
  HIP_CHECK(hipGraphDestroy(graph));
  return right;
}
