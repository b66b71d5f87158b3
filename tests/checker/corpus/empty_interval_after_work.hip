// Both events are recorded after the kernel, with nothing between them.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Event start(hipEventDefault), stop(hipEventDefault);
  float elapsed_ms = 0;
  if (fixed) HIP_CHECK(hipEventRecord(start, nullptr));
  fill<<<1, n>>>(d_data, 1);
  if (!fixed) HIP_CHECK(hipEventRecord(start, nullptr));  // <- note
  HIP_CHECK(hipEventRecord(stop, nullptr));
  HIP_CHECK(hipEventSynchronize(stop));
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));  // <- empty-interval
  return device_holds(d_data, 1);
}
