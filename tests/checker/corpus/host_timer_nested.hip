// The timer that lacks a wait lies inside one for the whole program.
#include "../corpus.hpp"

CORPUS_CASE {
  using Clock = std::chrono::steady_clock;
  const auto began = Clock::now();
  DeviceArray<int> d_data(n);
  const auto start = Clock::now();  // <- note
  for (int i = 0; i < 3; ++i) {
    fill<<<1, n>>>(d_data, 1);  // <- note
  }
  if (fixed) HIP_CHECK(hipDeviceSynchronize());
  const auto stop = Clock::now();  // <- host-timer-without-wait
  HIP_CHECK(hipDeviceSynchronize());
  return stop - start <= Clock::now() - began && device_holds(d_data, 1);
}
