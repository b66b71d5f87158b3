// A global array of the host's looks much like a __device__ one.
#include "../corpus.hpp"

int host_table[n];
__device__ int device_table[n];

__global__ void look_up(const int* table, int* out) {
  const int* chosen = table ? table : device_table;
  out[threadIdx.x] = chosen[threadIdx.x];  // <- kernel-uses-pageable-memory
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  look_up<<<1, n>>>(fixed ? nullptr : host_table, d_out);  // <- note
  return device_holds(d_out, 0);
}
