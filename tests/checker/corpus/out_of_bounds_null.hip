// The pointer was never allocated. The program crashes, and the line is still named.
#include "../corpus.hpp"

__global__ void mark(int* data) {
  data[threadIdx.x] = 1;  // <- out-of-bounds
}

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  mark<<<1, n>>>(fixed ? d_data.get() : nullptr);  // <- note
  return device_holds(d_data, 1);
}
