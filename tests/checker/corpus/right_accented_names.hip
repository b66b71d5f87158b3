// Names with letters beyond ASCII.
// CPU only: not every GPU compiler accepts them.
#include "../corpus.hpp"

__device__ int écart;
__global__ void übertrag(int* data) {
  __shared__ int año;
  if (threadIdx.x == 0) año = écart;
  __syncthreads();
  data[threadIdx.x] = año;
}

CORPUS_CASE {
  const int value = 3;
  DeviceArray<int> d_data(n);
  HIP_CHECK(hipMemcpyToSymbol(écart, &value, sizeof value));
  übertrag<<<1, n>>>(d_data);
  hipLaunchKernelGGL(übertrag, 1, n, 0, nullptr, d_data);
  return device_holds(d_data, 3);
}
