// The block is too large, the kernel never runs, and no later call reports it.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(4096);
  std::vector<int> h_data(4096);
  const int threads = fixed ? 256 : 4096;
  fill<<<4096 / threads, threads>>>(d_data, 1);  // <- unchecked-launch
  HIP_CHECK(hipMemcpy(h_data.data(), d_data, 4096 * sizeof(int), down));
  return all_are(h_data.data(), 1, 4096);
}
