// The event is recorded before the kernel that it should stand for.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);  // <- note
  Stream a, b;
  Event filled;
  HIP_CHECK(hipMemset(d_data, 0, bytes));
  if (!fixed) HIP_CHECK(hipEventRecord(filled, a));  // <- note
  fill<<<1, n, 0, a>>>(d_data, 1);                   // <- note
  if (fixed) HIP_CHECK(hipEventRecord(filled, a));
  HIP_CHECK(hipStreamWaitEvent(b, filled, 0));  // <- note
  add<<<1, n, 0, b>>>(d_data, 1);               // <- stream-race
  return device_holds(d_data, 2);
}
