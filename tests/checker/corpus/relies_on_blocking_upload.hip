// A non-blocking stream uses what hipMemcpy has just sent from pageable memory.
#include "../corpus.hpp"

CORPUS_CASE {
  const std::vector<int> h_data(n, 1);
  DeviceArray<int> d_data(n);
  Stream stream(hipStreamNonBlocking);
  HIP_CHECK(hipMemcpy(d_data, h_data.data(), bytes, up));  // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(nullptr));
  add<<<1, n, 0, stream>>>(d_data, 1);  // <- relies-on-blocking-upload
  return device_holds(d_data, 2);
}
