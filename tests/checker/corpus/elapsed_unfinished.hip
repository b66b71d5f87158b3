// After the sleep the event has surely finished, but only by luck.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Event start(hipEventDefault), stop(hipEventDefault);
  float elapsed_ms = 0;
  HIP_CHECK(hipEventRecord(start, nullptr));
  fill<<<1, n>>>(d_data, 1);
  HIP_CHECK(hipEventRecord(stop, nullptr));
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  if (fixed) HIP_CHECK(hipEventSynchronize(stop));
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));  // <- elapsed-unfinished
  return elapsed_ms >= 0;
}
