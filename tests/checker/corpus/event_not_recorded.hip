// The wait comes before the record, so it waits for nothing.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream first, second;
  Event filled;
  fill<<<1, n, 0, first>>>(d_data, 1);  // <- note
  if (fixed) HIP_CHECK(hipEventRecord(filled, first));
  HIP_CHECK(hipStreamWaitEvent(second, filled, 0));  // <- note
  add<<<1, n, 0, second>>>(d_data, 1);               // <- event-not-recorded
  if (!fixed) HIP_CHECK(hipEventRecord(filled, first));
  return device_holds(d_data, 2);
}
