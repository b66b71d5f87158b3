// A correct program with one wait of each sort. The argument is how many further kernels to launch.
#include <hip/hip_runtime.h>

#include <atomic>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

#include "hip_utils.hpp"

template <int step>
__global__ void add(int* data) {
  data[threadIdx.x] += step;
}

int main(int argc, char** argv) {
  constexpr size_t size_bytes = 64 * sizeof(int);
  std::vector<int> h_pageable(64);
  int* d_data = nullptr;
  hipStream_t streams[3];
  hipEvent_t event = nullptr;
  HIP_CHECK(hipMalloc(&d_data, size_bytes));
  for (hipStream_t& stream : streams) HIP_CHECK(hipStreamCreate(&stream));
  HIP_CHECK(hipEventCreate(&event));

  // Holds the first stream until all that waits for it is queued, so the stalls are certain.
  std::atomic<bool> queued{false};
  const auto hold = [](hipStream_t, hipError_t, void* flag) {
    while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
  };
  HIP_CHECK(hipStreamAddCallback(streams[0], hold, &queued, 0));
  HIP_CHECK(hipMemsetAsync(d_data, 0, size_bytes, streams[0]));
  HIP_CHECK(hipEventRecord(event, streams[0]));
  HIP_CHECK(hipStreamWaitEvent(streams[1], event, 0));
  add<1><<<1, 64, 0, streams[1]>>>(d_data);
  add<2><<<1, 64>>>(d_data);
  add<3><<<1, 64, 0, streams[2]>>>(d_data);
  HIP_CHECK_LAUNCH();
  queued = true;
  HIP_CHECK(hipStreamSynchronize(streams[2]));
  HIP_CHECK(
      hipMemcpyAsync(h_pageable.data(), d_data, size_bytes, hipMemcpyDeviceToHost, streams[0]));
  HIP_CHECK(hipEventRecord(event, streams[0]));

  for (int launch = 0, count = argc > 1 ? std::stoi(argv[1]) : 0; launch < count; ++launch) {
    hipStream_t stream = streams[launch % 3];
    HIP_CHECK(hipStreamWaitEvent(stream, event, 0));
    add<0><<<1, 1, 0, stream>>>(d_data);
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipEventRecord(event, stream));
  }
  HIP_CHECK(hipDeviceSynchronize());
  HIP_CHECK(hipEventDestroy(event));
  for (hipStream_t stream : streams) HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipFree(d_data));
  std::puts("done");
  return h_pageable[0] == 6 ? 0 : 1;
}
