// Events serve as a stopwatch for host code.
#include "../corpus.hpp"

CORPUS_CASE {
  std::vector<int> h_data(n);
  Event start(hipEventDefault), stop(hipEventDefault);
  float elapsed_ms = 0;
  const auto began = std::chrono::steady_clock::now();
  if (!fixed) HIP_CHECK(hipEventRecord(start, nullptr));  // <- note
  std::fill(h_data.begin(), h_data.end(), 1);
  if (fixed) return std::chrono::steady_clock::now() >= began;
  HIP_CHECK(hipEventRecord(stop, nullptr));
  HIP_CHECK(hipEventSynchronize(stop));
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));  // <- events-time-host
  return elapsed_ms >= 0;
}
