// hipMemcpyPeer has no Async in its name, but does not hold the host.
// Devices: 2
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_from(n);
  fill<<<1, n>>>(d_from, 1);
  const OnLastDevice last;
  DeviceArray<int> d_to(n);
  Stream stream(fixed ? hipStreamDefault : hipStreamNonBlocking);
  HIP_CHECK(hipMemcpyPeer(d_to, last.number, d_from, 0, bytes));  // <- note
  add<<<1, n, 0, stream>>>(d_to, 1);                              // <- null-stream-race
  return device_holds(d_to, 2);
}
