// Events mark each phase, and all are read at the end. The first phase is the host's.
#include "../corpus.hpp"

CORPUS_CASE {
  PinnedArray<int> h_data(n);
  Event start(hipEventDefault), filled(hipEventDefault), added(hipEventDefault);
  float fill_ms = 0, add_ms = 0;
  HIP_CHECK(hipEventRecord(start, nullptr));  // <- note
  std::fill(h_data + 0, h_data + n, 1);
  HIP_CHECK(hipEventRecord(filled, nullptr));
  add<<<1, n>>>(h_data, 1);
  HIP_CHECK(hipEventRecord(added, nullptr));
  HIP_CHECK(hipEventSynchronize(added));
  if (!fixed) HIP_CHECK(hipEventElapsedTime(&fill_ms, start, filled));  // <- events-time-host
  HIP_CHECK(hipEventElapsedTime(&add_ms, filled, added));
  return all_are(h_data, 2);
}
