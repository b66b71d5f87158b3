// Each phase starts where the last one ended, and the download is charged for the kernel.
#include "../corpus.hpp"

CORPUS_CASE {
  std::vector<int> h_data(n, 1);
  DeviceArray<int> d_data(n);
  const std::clock_t start = std::clock();
  HIP_CHECK(hipMemcpy(d_data, h_data.data(), bytes, up));
  const std::clock_t uploaded = std::clock();  // <- note
  add<<<1, n>>>(d_data, 1);                    // <- note
  if (fixed) HIP_CHECK(hipDeviceSynchronize());
  const std::clock_t computed = std::clock();  // <- host-timer-without-wait
  HIP_CHECK(hipMemcpy(h_data.data(), d_data, bytes, down));
  return start <= uploaded && computed <= std::clock() && all_are(h_data.data(), 2);
}
