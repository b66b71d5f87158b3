// The timer is on the wrong stream.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream working, idle;
  Event start(hipEventDefault), stop(hipEventDefault);
  float elapsed_ms = 0;
  HIP_CHECK(hipEventRecord(start, fixed ? working : idle));  // <- note
  fill<<<1, n, 0, working>>>(d_data, 1);
  HIP_CHECK(hipEventRecord(stop, fixed ? working : idle));
  HIP_CHECK(hipEventSynchronize(stop));
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));  // <- empty-interval
  return device_holds(d_data, 1);
}
