// The last thread looks one past the tile.
#include "../corpus.hpp"

__global__ void look_ahead(int* out, unsigned last) {
  __shared__ int tile[n];
  tile[threadIdx.x] = 0;
  __syncthreads();
  const unsigned next = threadIdx.x < last ? threadIdx.x + 1 : last;
  out[threadIdx.x] = tile[next];  // <- out-of-bounds
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  look_ahead<<<1, n>>>(d_out, fixed ? n - 1 : n);
  return device_holds(d_out, 0);
}
