// The lambda names a member, and so captures `this`, which points into the host's memory.
// CPU only: nvcc needs a flag for such lambdas.
#include "../corpus.hpp"

template <class Body>
__global__ void for_each_thread(Body body) {
  body(threadIdx.x);
}

struct Filler {
  int* d_data;
  int value;
  void run(bool fixed) {
    const auto by_copy = [*this] __device__(int i) { d_data[i] = value; };
    const auto by_this = [=] __device__(int i) {
      d_data[i] = value;  // <- kernel-uses-pageable-memory
    };
    if (fixed) for_each_thread<<<1, n>>>(by_copy);
    if (!fixed) for_each_thread<<<1, n>>>(by_this);  // <- note
  }
};

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Filler filler{d_data, 6};
  filler.run(fixed);
  return device_holds(d_data, 6);
}
