// The barrier after the writes is there. The one after the reads is not.
#include "../corpus.hpp"

__global__ void rotate(int* out, bool fixed) {
  extern __shared__ int ring[];
  int value = 0;
  for (int round = 0; round < 4; ++round) {
    ring[threadIdx.x] = value + 1;  // <- note
    __syncthreads();
    value = ring[n - 1 - threadIdx.x];  // <- missing-barrier
    if (fixed) __syncthreads();
  }
  out[threadIdx.x] = value;
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  rotate<<<1, n, bytes>>>(d_out, fixed);
  return device_holds(d_out, 4);
}
