// The doctor's test: lists the devices, runs a kernel on the first, and pins some memory.
// It prints lines of "probe KEY VALUE", and includes nothing of the course, which may be broken.
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr unsigned block_size = 64, count = 4 * block_size;
constexpr size_t pinned_bytes = size_t{64} << 20;

__global__ void square(unsigned* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = values[i] * values[i] + i;
}

void require(hipError_t status, const char* call) {
  if (status == hipSuccess) return;
  std::printf("probe error %s: %s\n", call, hipGetErrorName(status));
  std::exit(1);
}

void list_devices() {
  int devices = 0;
  const hipError_t status = hipGetDeviceCount(&devices);
  std::printf("probe devices %d\n", status == hipSuccess ? devices : 0);
  require(status, "hipGetDeviceCount");
  for (int device = 0; device < devices; ++device) {
    hipDeviceProp_t properties{};
    require(hipGetDeviceProperties(&properties, device), "hipGetDeviceProperties");
    std::printf("probe device %d %s %s %s\n", device, properties.gcnArchName,
                properties.integrated ? "integrated" : "discrete", properties.name);
  }
  std::fflush(stdout);  // ROCm may abort at a launch that was built for another GPU
}

unsigned count_wrong_results() {
  unsigned h_values[count];
  for (unsigned i = 0; i < count; ++i) h_values[i] = i + 2;
  unsigned* d_values = nullptr;
  require(hipMalloc(&d_values, sizeof h_values), "hipMalloc");
  require(hipMemcpy(d_values, h_values, sizeof h_values, hipMemcpyHostToDevice), "upload");
  hipLaunchKernelGGL(square, dim3(count / block_size), dim3(block_size), 0, nullptr, d_values);
  require(hipGetLastError(), "launch");
  require(hipMemcpy(h_values, d_values, sizeof h_values, hipMemcpyDeviceToHost), "download");
  require(hipFree(d_values), "hipFree");
  unsigned wrong = 0;
  for (unsigned i = 0; i < count; ++i) wrong += h_values[i] != (i + 2) * (i + 2) + i;
  return wrong;
}

}  // namespace

int main() {
  list_devices();
  if (const unsigned wrong = count_wrong_results()) {
    std::printf("probe error %u of %u results are wrong\n", wrong, count);
    return 1;
  }
  void* h_pinned = nullptr;
  require(hipHostMalloc(&h_pinned, pinned_bytes, hipHostMallocDefault), "hipHostMalloc");
  require(hipHostFree(h_pinned), "hipHostFree");
  std::printf("probe verified %u results on device 0, and pinned %zu MiB\n", count,
              pinned_bytes >> 20);
}
