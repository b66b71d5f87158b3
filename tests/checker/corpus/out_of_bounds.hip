// The last block is ragged.
#include "../corpus.hpp"

__global__ void mark(int* data, int count, bool fixed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count || !fixed) data[i] = 1;  // <- out-of-bounds
}

CORPUS_CASE {
  DeviceArray<int> d_data(250);         // <- note
  mark<<<4, 64>>>(d_data, 250, fixed);  // <- note
  return device_holds(d_data, 1, 250);
}
