// Each device has its own __constant__ and __device__ variables.
// Devices: 2
#include "../corpus.hpp"

__constant__ int weights[2];
__device__ int calls = 100;

__device__ int weigh(int value) {
  static __device__ int weighings;
  atomicAdd(&weighings, 1);
  for (const int weight : weights) value *= weight;
  return value;
}
__global__ void apply(int* data) {
  atomicAdd(&calls, 1);
  const int weights = weigh(2);
  data[threadIdx.x] = weights;
}

CORPUS_CASE {
  int devices = 0;
  HIP_CHECK(hipGetDeviceCount(&devices));
  std::vector<int*> d_data(devices);
  for (int device = 0; device < devices; ++device) {
    const int h_weights[2] = {1, device + 1};
    HIP_CHECK(hipSetDevice(device));
    HIP_CHECK(hipMalloc(&d_data[device], bytes));
    HIP_CHECK(hipMemcpyToSymbol(weights, h_weights, sizeof h_weights));
    apply<<<1, n>>>(d_data[device]);
  }
  bool right = true;
  for (int device = devices - 1; device >= 0; --device) {
    int h_calls = 0;
    HIP_CHECK(hipSetDevice(device));
    HIP_CHECK(hipMemcpyFromSymbol(&h_calls, calls, sizeof h_calls));
    right = device_holds(d_data[device], 2 * (device + 1)) && h_calls == 100 + n && right;
    HIP_CHECK(hipFree(d_data[device]));
  }
  return right;
}
