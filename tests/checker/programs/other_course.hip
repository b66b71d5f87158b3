// A right program with the habits of other courses. It leaves out what ROCm's header includes.
#include "hip/hip_runtime.h"
#include "hip/hip_vector_types.h"

// As in omp.h, which clang may lack.
extern "C" int omp_get_num_threads();

#ifdef __HIPCC__
// The last rounds rely on a wavefront's lanes running in step.
__global__ void sum(const unsigned char* in, int* total) {
  __shared__ int tile[64];
  const int i = threadIdx.x;
  const float4 one(1.0f);
  tile[i] = in[blockIdx.x * 64 + i] * (one + float4(1, 1, 1, 1)).w;
  __syncthreads();
  volatile int* lanes = tile;
  if (i < 32) {
    for (int step = 32; step > 0; step /= 2) lanes[i] += lanes[i + step];
  }
  if (i == 0) atomicAdd(total, tile[0]);
}
#endif

int main() {
  int devices = 0;
  int total = INT_MAX;
  hipDevice_t last;
  hipDeviceProp_t properties;
  size_t stack_bytes = 0;
  hipGetDeviceCount(&devices);
  assert(hipDeviceGet(&last, devices - 1) == hipSuccess);
  assert(hipDeviceGet(&last, devices) == hipErrorInvalidDevice);
  hipGetDeviceProperties(&properties, last);
  hipDeviceGetLimit(&stack_bytes, hipLimitStackSize);
  assert(properties.arch.hasWarpShuffle && stack_bytes > 0 && time(nullptr) > 0);
  unsigned flags = 0;
  hipSetDeviceFlags(hipDeviceMapHost);
  assert(hipGetDeviceFlags(&flags) == hipSuccess && (flags & hipDeviceMapHost));
  assert(hipFuncSetCacheConfig((const void*)sum, hipFuncCachePreferShared) == hipSuccess);

  unsigned char* d_in;
  int* d_total;
  hipMalloc(&d_in, 256);
  hipMalloc(&d_total, sizeof(int));
  hipMemsetD8(d_in, omp_get_num_threads(), 256);
  hipMemsetD8Async(d_total, 0, sizeof(int));
  sum<<<4, 64>>>(d_in, d_total);
  hipMemcpyDtoH(&total, d_total, sizeof(int));
  printf("%d devices, sum %s\n", devices, std::to_string(total).c_str());
  hipFree(d_in);
  hipFree(d_total);
}
