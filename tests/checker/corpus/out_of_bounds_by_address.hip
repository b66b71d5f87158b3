// hipLaunchKernel takes the kernel's address and an array of pointers to its arguments.
#include "../corpus.hpp"

__global__ void set_first(int* data, int count) {
  const int i = static_cast<int>(threadIdx.x);
  if (i < count) data[i] = 1;  // <- out-of-bounds
}

CORPUS_CASE {
  DeviceArray<int> d_data(100);  // <- note
  int* data = d_data;
  int count = fixed ? 100 : 101;
  void* arguments[] = {&data, &count};
  const void* kernel = (const void*)set_first;
  HIP_CHECK(hipLaunchKernel(kernel, dim3(1), dim3(n), arguments, 0, nullptr));  // <- note
  return device_holds(d_data, 1, 100);
}
