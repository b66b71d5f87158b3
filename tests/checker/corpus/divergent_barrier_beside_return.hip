// The last threads return early, but others branch past the barrier, which is the worse mistake.
// Never run the faulty variant on a GPU: it may hang.
#include "../corpus.hpp"

__global__ void half_waits(int* out, bool fixed) {
  out[threadIdx.x] = 1;
  if (!fixed && threadIdx.x >= n - 10) return;
  if (fixed || threadIdx.x < n / 2) {
    __syncthreads();  // <- divergent-barrier
  }
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  half_waits<<<1, n>>>(d_out, fixed);
  return device_holds(d_out, 1);
}
