// Passes with 32 lanes and fails with 64, though no line is wrong by itself. See test_kernels.py.
#include <hip/hip_runtime.h>

__global__ void spread(int* out) {
  const int group = static_cast<int>(threadIdx.x) / 32;
  out[threadIdx.x] = __shfl(group, 0);  // <- error wavefront-size: 64 lanes, and passes with 32
}

int main() {
  int *out = nullptr, last = 0;
  (void)hipMalloc(&out, 64 * sizeof(int));
  spread<<<1, 64>>>(out);
  (void)hipMemcpy(&last, out + 63, sizeof last, hipMemcpyDeviceToHost);
  (void)hipFree(out);
  return last == 1 ? 0 : 1;
}
