// The bounds of a kernel are found by its name, whatever letters that has.
// CPU only: not every GPU compiler accepts them.
#include "../corpus.hpp"

__global__ void __launch_bounds__(n / 2) fülle(int* data) { data[threadIdx.x] = 1; }

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  fülle<<<1, fixed ? n / 2 : n>>>(d_data);  // <- unchecked-launch
  return hipDeviceSynchronize() == hipSuccess;
}
