// The clock is read as soon as the launch has returned.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  const auto start = std::chrono::steady_clock::now();  // <- note
  fill<<<1, n>>>(d_data, 1);                            // <- note
  if (fixed) HIP_CHECK(hipDeviceSynchronize());
  const auto stop = std::chrono::steady_clock::now();  // <- host-timer-without-wait
  return stop >= start && device_holds(d_data, 1);
}
