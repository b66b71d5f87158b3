// Run four small kernels side by side: give each a stream of its own.
//
//   hipcc -std=c++17 -I ../common minimal.hip -o minimal && ./minimal
#include <hip/hip_runtime.h>

#include <cstdio>

#include "hip_utils.hpp"

constexpr int stream_count = 4;
constexpr int block_size = 64;
constexpr int n = stream_count * block_size;

// Busy work. Both the host and the device can call it.
__host__ __device__ unsigned scramble(unsigned x) {
  for (int step = 0; step < 20'000; ++step) x = (x ^ (x >> 15)) * 2654435761u;
  return x;
}

// One block, which leaves nearly all of the device free for other kernels.
__global__ void scramble_from(unsigned* out, int first) {
  out[first + threadIdx.x] = scramble(first + threadIdx.x);
}

int main() {
  lesson::require_device();
  unsigned *d_out = nullptr, h_out[n];
  HIP_CHECK(hipMalloc(&d_out, sizeof h_out));
  hipStream_t streams[stream_count];
  for (hipStream_t& stream : streams) HIP_CHECK(hipStreamCreate(&stream));

  // Blocks, threads in each, bytes of dynamic shared memory, and the stream.
  for (int k = 0; k < stream_count; ++k) {
    scramble_from<<<1, block_size, 0, streams[k]>>>(d_out, k * block_size);
    HIP_CHECK_LAUNCH();
  }
  HIP_CHECK(hipDeviceSynchronize());  // waits for all the streams
  HIP_CHECK(hipMemcpy(h_out, d_out, sizeof h_out, hipMemcpyDeviceToHost));

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += h_out[i] != scramble(i);
  std::printf("%d kernels on %d streams, %d wrong\n", stream_count, stream_count, wrong);

  for (hipStream_t stream : streams) HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipFree(d_out));
  return wrong != 0;
}
