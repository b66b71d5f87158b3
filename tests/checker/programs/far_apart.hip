// Races whose two accesses have more than 4 MiB of others between them. See test_kernels.py.
#include <hip/hip_runtime.h>

constexpr unsigned n = 3 << 20;

__global__ void fold(int* data) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = i == n - 1 ? data[0] : 1;  // <- error kernel-race: covers one block only
}

// Each of two threads in one block has half of the array.
__global__ void halves(int* data) {
  for (unsigned i = 0; i < n / 2; ++i) data[threadIdx.x * (n / 2) + i] = 1;
  if (threadIdx.x == 1) data[n - 1] = data[5];  // <- error missing-barrier
}

// Right: each thread comes back to its own elements, or to others' after a barrier.
__global__ void come_back(int* data) {
  const unsigned first = threadIdx.x * (n / 2);
  for (unsigned i = 0; i < n / 2; ++i) data[first + i] = 2;
  data[first] += 1;
  __syncthreads();
  data[(first + n / 2) % n] += 1;
}

// Right too. One word in each 256 bytes is enough to pass the 4 MiB.
__global__ void interleaved(int* data) {
  for (int pass = 0; pass < 2; ++pass) {
    for (unsigned i = threadIdx.x * 7 % blockDim.x; i < n; i += 64) data[i] += 1;
  }
}

int main() {
  int* data = nullptr;
  (void)hipMalloc(&data, n * sizeof(int));
  fold<<<n / 256, 256>>>(data);
  halves<<<1, 2>>>(data);
  come_back<<<1, 2>>>(data);
  interleaved<<<1, 4>>>(data);
  return hipFree(data);
}
