// Shared arrays of bytes and of floats are read four elements at a time.
// CPU only: the alignment is usual on a GPU, but not promised.
#include "../corpus.hpp"

__global__ void add_fours(int* out) {
  __shared__ char flag;
  __shared__ char ones[4 * n];
  __shared__ float twos[4 * n];
  if (threadIdx.x == 0) flag = 1;
  for (unsigned i = threadIdx.x; i < 4 * n; i += n) {
    ones[i] = 1;
    twos[i] = 2;
  }
  __syncthreads();
  const char4 small = reinterpret_cast<const char4*>(ones)[threadIdx.x];
  const float4 large = reinterpret_cast<const float4*>(twos)[threadIdx.x];
  out[threadIdx.x] = flag + small.w + static_cast<int>(large.w);
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  add_fours<<<1, n>>>(d_out);
  return device_holds(d_out, 4);
}
