// A ballot is kept in 32 bits, and another is counted in 32.
// Wavefront: 64
#include "../corpus.hpp"

__global__ void count_votes(int* out) {
  const unsigned narrow = __ballot(threadIdx.x < n);      // <- wavefront-size
  const int counted = __popc(__ballot(threadIdx.x < n));  // <- wavefront-size
  out[threadIdx.x] = __popc(narrow) + counted == 2 * warpSize;
}
__global__ void count_all_votes(int* out) {
  const unsigned long long wide = __ballot(threadIdx.x < n);
  const unsigned own_half = __ballot(threadIdx.x < n) >> (threadIdx.x % warpSize & 32);
  out[threadIdx.x] = __popcll(wide) == warpSize && __popc(own_half) == 32;
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  if (fixed) count_all_votes<<<1, n>>>(d_out);
  if (!fixed) count_votes<<<1, n>>>(d_out);
  return device_holds(d_out, 1);
}
