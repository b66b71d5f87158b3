// Registered memory is freed during its upload.
#include "../corpus.hpp"

CORPUS_CASE {
  int* h_data = static_cast<int*>(std::malloc(bytes));
  DeviceArray<int> d_data(n);
  Stream stream;
  std::fill(h_data, h_data + n, 1);
  HIP_CHECK(hipHostRegister(h_data, bytes, hipHostRegisterDefault));  // <- note
  HIP_CHECK(hipMemcpyAsync(d_data, h_data, bytes, up, stream));       // <- note
  if (fixed) HIP_CHECK(hipStreamSynchronize(stream));
  if (fixed) HIP_CHECK(hipHostUnregister(h_data));
  std::free(h_data);  // <- free-before-wait
  return device_holds(d_data, 1);
}
