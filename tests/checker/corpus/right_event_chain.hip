// Order passes through a stream that does no work, and through an event recorded again.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream first(hipStreamNonBlocking), idle(hipStreamNonBlocking), last(hipStreamNonBlocking);
  Event baton;
  fill<<<1, n, 0, first>>>(d_data, 1);
  HIP_CHECK(hipEventRecord(baton, first));
  HIP_CHECK(hipStreamWaitEvent(idle, baton, 0));
  HIP_CHECK(hipEventRecord(baton, idle));
  HIP_CHECK(hipStreamWaitEvent(last, baton, 0));
  add<<<1, n, 0, last>>>(d_data, 1);
  return device_holds(d_data, 2);
}
