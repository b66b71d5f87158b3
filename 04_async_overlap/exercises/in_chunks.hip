// Overlap copies with kernels.
//
// in_chunks() must set h_out[i] to work(h_in[i]) for every i below n, and return when h_out is
// ready. Cut the array into one chunk per stream, so that a chunk can be copied while another is
// computed. n is 4 or more, and need not be a multiple of 4. Fill the four gaps.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

constexpr size_t stream_count = 4;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

// h_in and h_out are pinned (page-locked). All three arrays have n elements.
void in_chunks(const unsigned* h_in, unsigned* d_data, unsigned* h_out, size_t n,
               const hipStream_t streams[stream_count]) {
  for (size_t k = 0; k < stream_count; ++k) {
    // GAP 1: where does chunk k begin, and how many elements does it have?
#ifdef STARTER
    const size_t first = k, count = 1;
#else
    const size_t first = n * k / stream_count, count = n * (k + 1) / stream_count - first;
#endif

    // GAP 2: queue the chunk's upload (host-to-device copy).
#ifndef STARTER
    const size_t size_bytes = count * sizeof(unsigned);
    HIP_CHECK(hipMemcpyAsync(d_data + first, h_in + first, size_bytes, hipMemcpyHostToDevice,
                             streams[k]));
#endif

    const unsigned blocks = lesson::blocks_for(count, 256);
    process<<<blocks, 256, 0, streams[k]>>>(d_data + first, count);
    HIP_CHECK_LAUNCH();

    // GAP 3: queue the chunk's download (device-to-host copy).
#ifndef STARTER
    HIP_CHECK(hipMemcpyAsync(h_out + first, d_data + first, size_bytes, hipMemcpyDeviceToHost,
                             streams[k]));
#endif
  }

  // GAP 4: wait until h_out is ready.
#ifndef STARTER
  for (size_t k = 0; k < stream_count; ++k) HIP_CHECK(hipStreamSynchronize(streams[k]));
#endif
}
