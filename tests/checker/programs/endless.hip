// Makes a mistake, and then works for hours. See test_kernels.py.
#include <hip/hip_runtime.h>

__global__ void overrun(int* data) { data[1] = 0; }
__global__ void work(int* data) { atomicAdd(data, 1); }

int main() {
  int* data = nullptr;
  (void)hipMalloc(&data, sizeof(int));
  (void)hipMemset(data, 0, sizeof(int));
  overrun<<<1, 1>>>(data);
  (void)hipDeviceSynchronize();
  std::puts("working");
  std::fflush(stdout);
  work<<<dim3(1 << 20, 1 << 10), 256>>>(data);
  return hipFree(data);
}
