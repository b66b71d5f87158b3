// The product passes 2^31 before it is divided, and so the index becomes negative.
#include "../corpus.hpp"

__global__ void sample(const int* table, int steps, int* out, bool fixed) {
  const int step = steps - 1 - static_cast<int>(threadIdx.x);
  const long long scaled = fixed ? 1LL * step * n : step * n;  // <- note
  out[threadIdx.x] = table[scaled / steps];                    // <- out-of-bounds
}

CORPUS_CASE {
  DeviceArray<int> d_table(n);  // <- note
  DeviceArray<int> d_out(n);
  fill<<<1, n>>>(d_table, 4);
  sample<<<1, n>>>(d_table, 10'000'000, d_out, fixed);
  return device_holds(d_out, 4);
}
