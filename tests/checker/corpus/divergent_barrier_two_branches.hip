// Each branch has a barrier of its own.
// Never run the faulty variant on a GPU: it may hang.
#include "../corpus.hpp"

__global__ void split(int* out, bool fixed) {
  if (fixed || threadIdx.x % 2 == 0) {
    out[threadIdx.x] = 1;
    __syncthreads();  // <- divergent-barrier
  } else {
    __syncthreads();  // <- note
    out[threadIdx.x] = 1;
  }
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  split<<<1, n>>>(d_out, fixed);
  return device_holds(d_out, 1);
}
