// The threads past the end return before the barrier, which today's GPUs tolerate.
#include "../corpus.hpp"

__global__ void ragged(int* out, unsigned count, bool fixed) {
  if (!fixed && threadIdx.x >= count) return;  // <- note
  if (threadIdx.x < count) out[threadIdx.x] = 1;
  __syncthreads();  // <- barrier-after-return
}

CORPUS_CASE {
  DeviceArray<int> d_out(100);
  ragged<<<1, n>>>(d_out, 100, fixed);
  return device_holds(d_out, 1, 100);
}
