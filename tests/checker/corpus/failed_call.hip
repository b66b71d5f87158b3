// The stream is used after it was destroyed, and nothing looks at the status.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  hipStream_t stream = nullptr;
  HIP_CHECK(hipStreamCreate(&stream));              // <- note
  if (!fixed) HIP_CHECK(hipStreamDestroy(stream));  // <- note
  (void)hipMemsetAsync(d_data, 0, bytes, stream);   // <- failed-call
  if (fixed) HIP_CHECK(hipStreamDestroy(stream));
  return device_holds(d_data, 0);
}
