// The life of a HIP program: allocate, copy to the device, launch a kernel, copy back, free.
//
//   hipcc -std=c++17 -I ../common minimal.hip -o minimal && ./minimal
#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

#include "hip_utils.hpp"

constexpr int n = 1'000'000;
constexpr int block_size = 256;

// Every thread runs this function, and each takes one element.
__global__ void double_all(float* data, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] *= 2;  // the last block has more threads than there are elements left
}

int main() {
  lesson::require_device();

  // h_ marks host memory, and d_ device memory, which the host must not read or write.
  std::vector<float> h_data(n);
  for (int i = 0; i < n; ++i) h_data[i] = i;
  float* d_data = nullptr;
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(float)));
  HIP_CHECK(hipMemcpy(d_data, h_data.data(), n * sizeof(float), hipMemcpyHostToDevice));

  const int blocks = (n + block_size - 1) / block_size;  // rounded up
  double_all<<<blocks, block_size>>>(d_data, n);
  HIP_CHECK_LAUNCH();

  // The launch only queued the kernel. This copy waits until it has finished.
  HIP_CHECK(hipMemcpy(h_data.data(), d_data, n * sizeof(float), hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(d_data));

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += h_data[i] != 2.0f * i;
  std::printf("%d elements in %d blocks, %d wrong\n", n, blocks, wrong);
  return wrong != 0;
}
