// A function returns while a copy may still read one of its local variables.
#include "../corpus.hpp"

void upload_zeros(int* d_data, hipStream_t stream, bool waits) {
  int zeros[n] = {};
  HIP_CHECK(hipMemcpyAsync(d_data, zeros, bytes, up, stream));  // <- note
  if (waits) HIP_CHECK(hipStreamSynchronize(stream));
}

CORPUS_CASE {
  Stream stream;
  DeviceArray<int> d_data(n);
  upload_zeros(d_data, stream, fixed);  // <- relies-on-pageable-copy
  HIP_CHECK(hipStreamSynchronize(stream));
  return device_holds(d_data, 0);
}
