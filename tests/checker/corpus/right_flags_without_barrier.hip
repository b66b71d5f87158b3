// No barrier is needed where each thread publishes its own value, or where all count themselves
// in and the last to arrive sets the flag.
#include "../corpus.hpp"

__global__ void each_alone(int* values, unsigned* ready) {
  values[threadIdx.x] = 42;
  lesson::store_release(&ready[threadIdx.x], 1);
}

__global__ void counted_in(int* values, unsigned* arrived, unsigned* ready) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = 43;
  __threadfence_system();
  if (atomicAdd(arrived, 1) != n - 1) return;
  __threadfence_system();
  lesson::store_release(ready, 2);
}

inline bool await(const unsigned* flag, unsigned value) {
  const lesson::Deadline deadline(10000);
  while (lesson::load_acquire(flag) != value && !deadline.passed()) lesson::spin_pause();
  return !deadline.passed();
}

CORPUS_CASE {
  PinnedArray<int> values(n, hipHostMallocCoherent);
  PinnedArray<unsigned> ready(n, hipHostMallocCoherent);
  DeviceArray<unsigned> d_arrived(1);
  std::memset(ready.get(), 0, bytes);
  HIP_CHECK(hipMemset(d_arrived, 0, sizeof(unsigned)));
  each_alone<<<1, n>>>(values, ready);
  bool right = true;
  for (int i = 0; i < n; ++i) right = right && await(&ready[i], 1) && values[i] == 42;
  counted_in<<<4, n / 4>>>(values, d_arrived, ready);
  return right && await(ready, 2) && all_are(values, 43);
}
