// The threads that miss the barrier took an early return, but only from a helper function.
// Never run the faulty variant on a GPU: it may hang.
#include "../corpus.hpp"

__device__ void store_in_lower_half(int* out) {
  if (threadIdx.x >= n / 2) return;
  out[threadIdx.x] = 1;
}

__global__ void half_waits(int* out, bool fixed) {
  store_in_lower_half(out);
  if (fixed || threadIdx.x < n / 2) {
    __syncthreads();  // <- divergent-barrier
  }
}

CORPUS_CASE {
  DeviceArray<int> d_out(n / 2);
  half_waits<<<1, n>>>(d_out, fixed);
  return device_holds(d_out, 1, n / 2);
}
