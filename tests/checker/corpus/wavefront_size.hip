// A sum over a wavefront that starts at offset 16, as it would on an NVIDIA GPU.
// Wavefront: 64
#include "../corpus.hpp"

__global__ void count_threads(int* total, bool fixed) {
  int sum = 1;
  for (int offset = fixed ? warpSize / 2 : 16; offset > 0; offset /= 2) {
    sum += __shfl_down(sum, offset);  // <- wavefront-size
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

CORPUS_CASE {
  DeviceArray<int> d_total(1);
  HIP_CHECK(hipMemset(d_total, 0, sizeof(int)));
  count_threads<<<1, n>>>(d_total, fixed);  // <- note
  return device_holds(d_total, n, 1);
}
