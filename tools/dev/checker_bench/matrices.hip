// Kernels at the sizes that courses use. Usage: matrices product|tiled-product|transpose SIZE
// SIZE is a multiple of 32. It prints its processor time and peak memory, as bench.hip does.
#include <hip/hip_runtime.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int tile = 32;

void check(hipError_t status) {
  if (status == hipSuccess) return;
  std::fprintf(stderr, "matrices: %s\n", hipGetErrorString(status));
  std::exit(1);
}

// plain_product.cpp has the same loop.
__global__ void product(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void tiled_product(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float part[tile][tile + 1];
  part[threadIdx.y][threadIdx.x] =
      in[(blockIdx.y * tile + threadIdx.y) * n + blockIdx.x * tile + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * tile + threadIdx.y) * n + blockIdx.y * tile + threadIdx.x] =
      part[threadIdx.x][threadIdx.y];
}

int main(int, char** argv) {
  const bool transposes = std::strcmp(argv[1], "transpose") == 0;
  const int n = static_cast<int>(std::strtol(argv[2], nullptr, 10));
  const size_t bytes = sizeof(float) * n * n;
  float* h_in = static_cast<float*>(std::malloc(bytes));
  float* h_out = static_cast<float*>(std::malloc(bytes));
  // Small whole numbers, so that every sum is exact.
  for (int i = 0; i < n * n; ++i) h_in[i] = static_cast<float>(i % 7);
  float *d_a = nullptr, *d_b = nullptr, *d_out = nullptr;
  check(hipMalloc(&d_a, bytes));
  check(hipMalloc(&d_out, bytes));
  check(hipMemcpy(d_a, h_in, bytes, hipMemcpyHostToDevice));
  if (!transposes) {
    check(hipMalloc(&d_b, bytes));
    check(hipMemcpy(d_b, h_in, bytes, hipMemcpyHostToDevice));
  }
  const dim3 grid(n / tile, n / tile), block(tile, tile);
  if (transposes) {
    transpose<<<grid, block>>>(d_a, d_out, n);
  } else if (std::strcmp(argv[1], "tiled-product") == 0) {
    tiled_product<<<grid, block>>>(d_a, d_b, d_out, n);
  } else {
    product<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(d_a, d_b, d_out, n);
  }
  check(hipGetLastError());
  check(hipMemcpy(h_out, d_out, bytes, hipMemcpyDeviceToHost));

  int wrong = 0;
  for (int row = 0; row < n; ++row) {
    const int column = row * 5 % n;
    float sum = 0;
    for (int k = 0; k < n && !transposes; ++k) sum += h_in[row * n + k] * h_in[k * n + column];
    wrong += h_out[row * n + column] != (transposes ? h_in[column * n + row] : sum);
  }
  for (float* array : {d_a, d_b, d_out}) check(hipFree(array));
  std::free(h_in);
  std::free(h_out);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
  std::printf("%f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss);
  return wrong == 0 ? 0 : 1;
}
