// Overlap copies with kernels: cut the array into chunks, and queue each in a stream of its own.
//
//   hipcc -std=c++17 -I ../common minimal.hip -o minimal && ./minimal
#include <hip/hip_runtime.h>

#include <cstdio>

#include "hip_utils.hpp"

constexpr int chunk_count = 4;
constexpr int block_size = 256;
constexpr int chunk_n = 1024 * block_size;  // whole blocks, so the kernel needs no bounds check
constexpr int n = chunk_count * chunk_n;

__global__ void negate(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= -1; }

int main() {
  lesson::require_device();
  int *h_data = nullptr, *d_data = nullptr;
  HIP_CHECK(hipHostMalloc(&h_data, n * sizeof(int)));  // pinned: other memory does not overlap
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(int)));
  for (int i = 0; i < n; ++i) h_data[i] = i;
  hipStream_t streams[chunk_count];
  for (hipStream_t& stream : streams) HIP_CHECK(hipStreamCreate(&stream));

  // A stream keeps its own chunk's three stages in order. Different chunks are free to overlap.
  for (int k = 0; k < chunk_count; ++k) {
    int *h_chunk = h_data + k * chunk_n, *d_chunk = d_data + k * chunk_n;
    const size_t size_bytes = chunk_n * sizeof(int);
    HIP_CHECK(hipMemcpyAsync(d_chunk, h_chunk, size_bytes, hipMemcpyHostToDevice, streams[k]));
    negate<<<chunk_n / block_size, block_size, 0, streams[k]>>>(d_chunk);
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipMemcpyAsync(h_chunk, d_chunk, size_bytes, hipMemcpyDeviceToHost, streams[k]));
  }
  HIP_CHECK(hipDeviceSynchronize());  // the host must not touch h_data before this returns

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += h_data[i] != -i;
  std::printf("%d elements in %d chunks, %d wrong\n", n, chunk_count, wrong);

  for (hipStream_t stream : streams) HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipFree(d_data));
  HIP_CHECK(hipHostFree(h_data));
  return wrong != 0;
}
