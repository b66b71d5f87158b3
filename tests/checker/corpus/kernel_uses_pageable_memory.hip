// The kernel is given a std::vector's memory.
#include "../corpus.hpp"

__global__ void mark(int* data) {
  data[threadIdx.x] = 7;  // <- kernel-uses-pageable-memory
}

CORPUS_CASE {
  std::vector<int> pageable(n);  // <- note
  PinnedArray<int> pinned(n);
  int* data = fixed ? pinned.get() : pageable.data();
  mark<<<1, n>>>(data);  // <- note
  HIP_CHECK(hipDeviceSynchronize());
  return all_are(data, 7);
}
