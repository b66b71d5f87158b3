// The early return is hidden in a macro, and the barrier in a function.
#include "../corpus.hpp"

#define LEAVE_UNLESS(condition) \
  if (!(condition)) return

__device__ void wait_for_block() {
  __syncthreads();  // <- barrier-after-return
}

__global__ void ragged(int* out, unsigned count, bool fixed) {
  LEAVE_UNLESS(fixed || threadIdx.x < count);  // <- note
  if (threadIdx.x < count) out[threadIdx.x] = 1;
  wait_for_block();
}

CORPUS_CASE {
  DeviceArray<int> d_out(100);
  ragged<<<1, n>>>(d_out, 100, fixed);
  return device_holds(d_out, 1, 100);
}
