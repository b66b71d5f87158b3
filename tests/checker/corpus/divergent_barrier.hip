// Half the block takes the branch that holds the barrier.
#include "../corpus.hpp"

__global__ void half_waits(int* out, bool fixed) {
  if (fixed || threadIdx.x < n / 2) {
    __syncthreads();  // <- divergent-barrier
  }
  out[threadIdx.x] = 1;
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  half_waits<<<1, n>>>(d_out, fixed);  // <- note
  return device_holds(d_out, 1);
}
