// Four streams, and no gain.
//
// checksum() processes an array in four chunks on four streams, and adds up the results on the
// host. Every copy uses hipMemcpyAsync, the loop has no synchronize call, and the sum is right. Yet
// it is no faster than with one stream.
//
// Find out why, and fix it, so that one chunk can be copied while another is computed. Keep one
// chunk per stream, and release any memory that you allocate or register.
#include <hip/hip_runtime.h>

#include <cstddef>
#include <vector>

#include "hip_utils.hpp"
#include "owners.hpp"

constexpr size_t stream_count = 4;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

// h_in is pinned (page-locked). It and d_data have n elements, and n is 4 or more.
unsigned checksum(const unsigned* h_in, unsigned* d_data, size_t n,
                  const hipStream_t streams[stream_count]) {
#ifdef STARTER
  std::vector<unsigned> h_out(n);
#else
  // Even hipMemcpyAsync blocks the host until a copy to pageable memory is done.
  // Pinning is slow, so a real program does it once and keeps the buffer.
  unsigned* h_out = nullptr;
  HIP_CHECK(hipHostMalloc(&h_out, n * sizeof(unsigned)));
#endif

  for (size_t k = 0; k < stream_count; ++k) {
    const size_t first = n * k / stream_count, count = n * (k + 1) / stream_count - first;
    const size_t size_bytes = count * sizeof(unsigned);
    const hipStream_t stream = streams[k];
    unsigned* d_chunk = d_data + first;
    HIP_CHECK(hipMemcpyAsync(d_chunk, &h_in[first], size_bytes, hipMemcpyHostToDevice, stream));
    process<<<lesson::blocks_for(count, 256), 256, 0, stream>>>(d_chunk, count);
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipMemcpyAsync(&h_out[first], d_chunk, size_bytes, hipMemcpyDeviceToHost, stream));
  }
  HIP_CHECK(hipDeviceSynchronize());

  unsigned sum = 0;
  for (size_t i = 0; i < n; ++i) sum += h_out[i];
#ifndef STARTER
  HIP_CHECK(hipHostFree(h_out));
#endif
  return sum;
}
