// CUDA's mask for all lanes names only half of 64.
// CPU only: ROCm 5 has no _sync functions.
// Wavefront: 64
#include "../corpus.hpp"

__global__ void broadcast(int* out, unsigned long long all_lanes) {
  out[threadIdx.x] = __shfl_sync(all_lanes, 7, 0);  // <- incomplete-mask
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  broadcast<<<1, n>>>(d_out, fixed ? ~0ULL : 0xffffffff);  // <- note
  return device_holds(d_out, 7);
}
