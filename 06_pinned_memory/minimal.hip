// Copy the same data from pageable and from pinned (page-locked) memory, and time both.
//
//   hipcc -std=c++17 -I ../common minimal.hip -o minimal && ./minimal
#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

#include "hip_utils.hpp"

constexpr int n = 1 << 22;
constexpr size_t size_bytes = n * sizeof(int);

// Copies h_data to the device and back again. Returns how many elements came back wrong.
int round_trip(const char* name, int* h_data, int* d_data, hipStream_t stream) {
  for (int i = 0; i < n; ++i) h_data[i] = i;
  HIP_CHECK(hipMemcpy(d_data, h_data, size_bytes, hipMemcpyHostToDevice));  // a warm-up
  HIP_CHECK(hipMemset(d_data, 0, size_bytes));
  HIP_CHECK(hipDeviceSynchronize());

  const lesson::HostTimer timer;
  HIP_CHECK(hipMemcpyAsync(d_data, h_data, size_bytes, hipMemcpyHostToDevice, stream));
  const double returned_ms = timer.elapsed_ms();
  HIP_CHECK(hipStreamSynchronize(stream));  // h_data must not change until this returns
  const double arrived_ms = timer.elapsed_ms();

  for (int i = 0; i < n; ++i) h_data[i] = -1;
  HIP_CHECK(hipMemcpy(h_data, d_data, size_bytes, hipMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += h_data[i] != i;
  std::printf("%s: call returned after %.3f ms, data arrived after %.3f ms, %d wrong\n", name,
              returned_ms, arrived_ms, wrong);
  return wrong;
}

int main() {
  lesson::require_device();
  std::vector<int> h_pageable(n);  // ordinary memory, which the operating system may move
  int *h_pinned = nullptr, *d_data = nullptr;
  hipStream_t stream;
  HIP_CHECK(hipHostMalloc(&h_pinned, size_bytes));
  HIP_CHECK(hipMalloc(&d_data, size_bytes));
  HIP_CHECK(hipStreamCreate(&stream));

  int wrong = round_trip("pageable", h_pageable.data(), d_data, stream);
  wrong += round_trip("pinned  ", h_pinned, d_data, stream);

  HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipFree(d_data));
  HIP_CHECK(hipHostFree(h_pinned));  // each kind of memory has its own free function
  return wrong != 0;
}
