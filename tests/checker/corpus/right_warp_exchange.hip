// Shuffles need no barrier, __syncwarp orders one warp, and a kernel may have a heap of its own.
// CPU only: the vendors spell these differently.
#include "../corpus.hpp"

__global__ void sum_lanes(int* out) {
  __shared__ int tile[n];
  int* own = new int(1);
  int sum = *own;
  delete own;
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_xor(sum, step);
  tile[threadIdx.x] = sum;
  __syncwarp();
  out[threadIdx.x] = tile[threadIdx.x ^ 1] / warpSize;
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  sum_lanes<<<1, n>>>(d_out);
  return device_holds(d_out, 1);
}
