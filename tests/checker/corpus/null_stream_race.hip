// hipMemset is on the default (null) stream, which a non-blocking stream does not wait for.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream stream(fixed ? hipStreamDefault : hipStreamNonBlocking);
  HIP_CHECK(hipMemset(d_data, 0, bytes));  // <- note
  add<<<1, n, 0, stream>>>(d_data, 5);     // <- null-stream-race
  return device_holds(d_data, 5);
}
