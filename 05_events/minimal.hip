// Events: make one stream wait for another, and time the work on the device.
//
//   hipcc -std=c++17 -I ../common minimal.hip -o minimal && ./minimal
#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

#include "hip_utils.hpp"

constexpr int blocks = 1024, block_size = 256, n = blocks * block_size;

__global__ void produce(int* data) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = i;
}

__global__ void consume(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }

int main() {
  lesson::require_device();
  int* d_data = nullptr;
  hipStream_t producer, consumer;
  hipEvent_t start, produced, stop;
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(int)));
  for (hipStream_t* stream : {&producer, &consumer}) HIP_CHECK(hipStreamCreate(stream));
  for (hipEvent_t* event : {&start, &produced, &stop}) HIP_CHECK(hipEventCreate(event));

  HIP_CHECK(hipEventRecord(start, producer));
  produce<<<blocks, block_size, 0, producer>>>(d_data);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipEventRecord(produced, producer));  // completes when the kernel above has finished

  HIP_CHECK(hipStreamWaitEvent(consumer, produced, 0));  // holds this stream, and not the host
  consume<<<blocks, block_size, 0, consumer>>>(d_data);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipEventRecord(stop, consumer));

  float elapsed_ms = 0;
  HIP_CHECK(hipEventSynchronize(stop));  // an event has no time until it has completed
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));

  std::vector<int> h_data(n);
  HIP_CHECK(hipMemcpy(h_data.data(), d_data, n * sizeof(int), hipMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += h_data[i] != 3 * i;
  std::printf("Two kernels in %.3f ms, %d wrong\n", elapsed_ms, wrong);

  for (hipEvent_t event : {start, produced, stop}) HIP_CHECK(hipEventDestroy(event));
  for (hipStream_t stream : {producer, consumer}) HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipFree(d_data));
  return wrong != 0;
}
