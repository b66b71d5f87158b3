// One event serves two streams, so only the second is awaited.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream streams[2], last;
  Event done[2];
  for (int i = 0; i < 2; ++i) {
    fill<<<1, n / 2, 0, streams[i]>>>(d_data + i * n / 2, 1);    // <- note
    HIP_CHECK(hipEventRecord(done[fixed ? i : 0], streams[i]));  // <- note
  }
  for (int i = 0; i < 2; ++i) {
    HIP_CHECK(hipStreamWaitEvent(last, done[fixed ? i : 0], 0));  // <- note
  }
  add<<<1, n, 0, last>>>(d_data, 1);  // <- event-recorded-again
  return device_holds(d_data, 2);
}
