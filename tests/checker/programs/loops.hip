// Loops that read one address and write nothing. Usage: loops work|plain|barrier|count
// With `work`, they all end by themselves. The others wait for ever. See test_kernels.py.
#include <hip/hip_runtime.h>

__global__ void add_up(const int* step, int rounds, int* out) {
  int sum = 0;
  for (int i = 0; i < rounds; ++i) sum += *step;
  *out = sum;
}
__global__ void add_up_volatile(const volatile int* step, int rounds, int* out) {
  int sum = 0;
  for (int i = 0; i < rounds; ++i) sum += *step;
  *out = sum;
}
__global__ void work_unless_stopped(int* stop, int rounds, int* out) {
  unsigned state = 1;
  for (int i = 0; i < rounds && atomicAdd(stop, 0) == 0; ++i) state = state * 69069 + 1;
  *out = static_cast<int>(state);
}
__global__ void pass_time(const int* extra_ns) {
  const long long start = clock64();
  while (clock64() - start < 200'000'000 + *extra_ns) continue;
}

__global__ void wait_plainly(const int* flag) {
  while (*flag == 0) continue;
}
__global__ void wait_together(const volatile int* flag) {
  while (!__syncthreads_or(*flag)) continue;
}
__global__ void wait_and_count(const volatile int* flag, int* out) {
  int rounds = 0;
  while (*flag == 0) ++rounds;
  *out = rounds;
}

int main(int, char** argv) {
  const std::string mode = argv[1];
  int *zero = nullptr, *pinned = nullptr;
  (void)hipMalloc(&zero, 2 * sizeof(int));
  (void)hipMemset(zero, 0, 2 * sizeof(int));
  (void)hipHostMalloc(&pinned, sizeof(int));
  *pinned = 0;
  int sum = 0;
  if (mode == "work") {
    for (int i = 0; i < 5'000'000; ++i) sum += *pinned;
    add_up<<<1, 1>>>(zero, 50'000'000, zero + 1);
    add_up_volatile<<<1, 1>>>(zero, 5'000'000, zero + 1);
    work_unless_stopped<<<1, 1>>>(zero, 1'000'000, zero + 1);
    pass_time<<<1, 1>>>(zero);
  }
  if (mode == "plain") wait_plainly<<<1, 1>>>(pinned);
  if (mode == "barrier") wait_together<<<1, 128>>>(pinned);
  if (mode == "count") wait_and_count<<<1, 1>>>(pinned, zero);
  while (hipStreamQuery(nullptr) == hipErrorNotReady) std::this_thread::yield();
  (void)hipHostFree(pinned);
  return hipFree(zero) + sum;
}
