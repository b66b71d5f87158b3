// hipMemset is given the size of an int, and so clears half of a long long.
#include "../corpus.hpp"

__global__ void narrow(const long long* wide, int* out) {
  *out = *wide != 0;  // <- unwritten-read
}

CORPUS_CASE {
  DeviceArray<long long> d_wide(1);  // <- note
  DeviceArray<int> d_out(1);
  HIP_CHECK(hipMemset(d_wide, 0, fixed ? sizeof(long long) : sizeof(int)));
  narrow<<<1, 1>>>(d_wide, d_out);
  return device_holds(d_out, 0, 1);
}
