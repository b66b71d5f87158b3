// The launch gives elements where it should give bytes.
#include "../corpus.hpp"

__global__ void stage(int* out) {
  extern __shared__ int staged[];
  volatile int* mine = staged + threadIdx.x;
  out[threadIdx.x] = (*mine = 1, *mine);  // <- out-of-bounds
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  stage<<<1, n, fixed ? bytes : n>>>(d_out);  // <- note
  return device_holds(d_out, 1);
}
