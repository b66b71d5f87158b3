// hipFreeAsync is on a stream that has not waited for the kernel.
#include "../corpus.hpp"

__global__ void mark(int* data) {
  data[threadIdx.x] = 1;  // <- use-after-free
}

CORPUS_CASE {
  Stream user, other;
  void* d_data = nullptr;
  HIP_CHECK(hipMallocAsync(&d_data, bytes, user));  // <- note
  HIP_CHECK(hipStreamSynchronize(user));
  mark<<<1, n, 0, user>>>(static_cast<int*>(d_data));     // <- note
  HIP_CHECK(hipFreeAsync(d_data, fixed ? user : other));  // <- note
  return hipDeviceSynchronize() == hipSuccess;
}
