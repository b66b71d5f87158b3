// The program notices two errors but goes on, and its result is wrong.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  HIP_CHECK(hipMemset(d_data, 0, bytes));
  if (hipSetDevice(fixed ? 0 : 99) != hipSuccess) std::puts("No such device");  // <- failed-call
  fill<<<fixed ? 1 : 0, n>>>(d_data, 1);                                        // <- failed-call
  if (hipGetLastError() != hipSuccess) std::puts("The launch failed");
  return device_holds(d_data, 1);
}
