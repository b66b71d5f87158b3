// Pinned for speed, and now wrong.
//
// apply_weights() reads weights on the host, uploads them, and queues a kernel that uses them. It
// worked until somebody pinned (page-locked) the weights to speed up the copy. Now the kernel
// sometimes sees wrong values, and sometimes the program crashes.
//
// Find out why, and fix it. apply_weights() must still return without waiting for its kernel.
// It must leave no host memory pinned: unregister what it registers, and free what it allocates.
#include <hip/hip_runtime.h>

#include <cstddef>
#include <vector>

#include "hip_utils.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation
void read_weights(unsigned* h_weights, size_t n);  // supplied by the harness

__global__ void weigh(const unsigned* weights, unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = weights[i] * work(data[i]);
}

void send_weights(unsigned* d_weights, size_t n, hipStream_t stream) {
  const size_t size_bytes = n * sizeof(unsigned);
  std::vector<unsigned> h_weights(n);
  read_weights(h_weights.data(), n);
  HIP_CHECK(hipHostRegister(h_weights.data(), size_bytes, hipHostRegisterDefault));
  HIP_CHECK(hipMemcpyAsync(d_weights, h_weights.data(), size_bytes, hipMemcpyHostToDevice, stream));
#ifndef STARTER
  // The vector is freed at the closing brace. By then the copy must be over, and the pages
  // unpinned.
  HIP_CHECK(hipStreamSynchronize(stream));
  HIP_CHECK(hipHostUnregister(h_weights.data()));
#endif
}

void apply_weights(unsigned* d_weights, unsigned* d_data, size_t n, hipStream_t stream) {
  send_weights(d_weights, n, stream);
  weigh<<<lesson::blocks_for(n, 256), 256, 0, stream>>>(d_weights, d_data, n);
  HIP_CHECK_LAUNCH();
}
