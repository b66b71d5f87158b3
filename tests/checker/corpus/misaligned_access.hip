// Four ints are loaded as one int4, from an address that is not a multiple of 16.
#include "../corpus.hpp"

__global__ void add_four(const int* values, int* sum) {
  const int4& four = *reinterpret_cast<const int4*>(values);  // <- misaligned-access
  *sum = four.x + four.y + four.z + four.w;
}

CORPUS_CASE {
  DeviceArray<int> d_values(n);  // <- note
  DeviceArray<int> d_sum(1);
  fill<<<1, n>>>(d_values, 2);
  add_four<<<1, 1>>>(d_values.get() + (fixed ? 4 : 2), d_sum);
  return device_holds(d_sum, 8, 1);
}
