// Four kernels side by side.
//
// side_by_side() processes four separate arrays of n elements. Its results are right, but the
// kernels run one after another. Let all four run at the same time, and return only when all are
// done. Destroy every stream that you create. Fill the four gaps.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

constexpr int part_count = 4;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
}

void side_by_side(unsigned* const d_parts[part_count], size_t n) {
  // GAP 1: create a stream for each part.
#ifndef STARTER
  hipStream_t streams[part_count];
  for (hipStream_t& stream : streams) HIP_CHECK(hipStreamCreate(&stream));
#endif

  const unsigned blocks = lesson::blocks_for(n, 256);
  for (int part = 0; part < part_count; ++part) {
    // GAP 2: launch in the part's own stream.
#ifdef STARTER
    process<<<blocks, 256>>>(d_parts[part], n);
#else
    process<<<blocks, 256, 0, streams[part]>>>(d_parts[part], n);
#endif
    HIP_CHECK_LAUNCH();
  }

  // GAP 3: wait until every part is done.
#ifndef STARTER
  for (hipStream_t stream : streams) HIP_CHECK(hipStreamSynchronize(stream));
#endif

    // GAP 4: destroy the streams.
#ifndef STARTER
  for (hipStream_t stream : streams) HIP_CHECK(hipStreamDestroy(stream));
#endif
}
