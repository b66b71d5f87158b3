// Clocks that are read on purpose while a kernel runs.
#include "../corpus.hpp"

CORPUS_CASE {
  using Clock = std::chrono::steady_clock;
  DeviceArray<int> d_data(n);
  bool rises = true;
  for (int round = 0; round < 2; ++round) {  // the cost of the launch, and then the whole
    const auto start = Clock::now();
    fill<<<1, n>>>(d_data, 0);
    const auto launched = Clock::now();
    HIP_CHECK(hipDeviceSynchronize());
    rises = rises && start <= launched && launched <= Clock::now();
  }
  add<<<1, n>>>(d_data, 1);
  const auto start = Clock::now();  // the host's own work, beside the kernel
  const std::vector<int> expected(n, 1);
  return start <= Clock::now() && rises && fetch(d_data) == expected;
}
