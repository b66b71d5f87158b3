// Dynamic shared memory is split by hand, and the doubles follow an odd number of ints.
#include "../corpus.hpp"

__global__ void split(int ints, int* out) {
  extern __shared__ double pool[];
  double* weights = reinterpret_cast<double*>(reinterpret_cast<int*>(pool) + ints);
  weights[threadIdx.x] = 1;  // <- misaligned-access
  out[threadIdx.x] = 1;
}

CORPUS_CASE {
  DeviceArray<int> d_out(n);
  split<<<1, n, (n + 2) * sizeof(double)>>>(fixed ? 4 : 3, d_out);  // <- note
  return device_holds(d_out, 1);
}
