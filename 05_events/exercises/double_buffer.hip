// Two buffers, two streams, no waiting host.
//
// Batches of n elements are uploaded (copied host-to-device) in one stream and added to d_sums in
// another. Two device buffers take turns, so that the next batch can be copied while this one is
// added. As it stands, nothing keeps the two streams in order.
//
// Order them with events. The host must not wait: double_buffer() only queues the work, and its
// caller waits. Destroy every event that you create. Fill the six gaps.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void add_batch(const unsigned* batch, unsigned* sums, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += work(batch[i]);
}

// h_batches is pinned (page-locked), and holds the batches one after the other.
void double_buffer(const unsigned* h_batches, size_t batch_count, size_t n,
                   unsigned* const d_buffers[2], unsigned* d_sums, hipStream_t upload,
                   hipStream_t compute) {
  // GAP 1: create the events.
#ifndef STARTER
  hipEvent_t filled[2], used[2];
  for (int slot = 0; slot < 2; ++slot) {
    HIP_CHECK(hipEventCreateWithFlags(&filled[slot], hipEventDisableTiming));
    HIP_CHECK(hipEventCreateWithFlags(&used[slot], hipEventDisableTiming));
  }
#endif

  const unsigned blocks = lesson::blocks_for(n, 256);
  for (size_t batch = 0; batch < batch_count; ++batch) {
    const size_t slot = batch % 2;
    // GAP 2: the upload must not overwrite a buffer that a kernel has yet to read.
#ifndef STARTER
    if (batch >= 2) HIP_CHECK(hipStreamWaitEvent(upload, used[slot], 0));
#endif
    HIP_CHECK(hipMemcpyAsync(d_buffers[slot], h_batches + batch * n, n * sizeof(unsigned),
                             hipMemcpyHostToDevice, upload));
    // GAP 3: mark the point where the buffer is full.
#ifndef STARTER
    HIP_CHECK(hipEventRecord(filled[slot], upload));
#endif

    // GAP 4: the kernel must not start before that.
#ifndef STARTER
    HIP_CHECK(hipStreamWaitEvent(compute, filled[slot], 0));
#endif
    add_batch<<<blocks, 256, 0, compute>>>(d_buffers[slot], d_sums, n);
    HIP_CHECK_LAUNCH();
    // GAP 5: mark the point where the buffer is free again.
#ifndef STARTER
    HIP_CHECK(hipEventRecord(used[slot], compute));
#endif
  }

  // GAP 6: destroy the events. Waits that are already queued still work.
#ifndef STARTER
  for (int slot = 0; slot < 2; ++slot) {
    HIP_CHECK(hipEventDestroy(filled[slot]));
    HIP_CHECK(hipEventDestroy(used[slot]));
  }
#endif
}
