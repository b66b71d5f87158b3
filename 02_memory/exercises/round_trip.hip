// To the device and back.
//
// round_trip() must set h_out[i] to work(h_in[i]) for every i below n. Only a kernel can call
// work(), and a kernel cannot reach these two host arrays. n is 1 or more, and need not be a
// multiple of the block size. Free all the device memory that you allocate. Fill the five gaps.
#include <hip/hip_runtime.h>

#include <cstddef>

#include "hip_utils.hpp"

constexpr unsigned block_size = 256;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process(unsigned* data, size_t n) {
  // GAP 1: find this thread's element, if it has one, and replace it by work() of it.
#ifndef STARTER
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = work(data[i]);
#endif
}

void round_trip(const unsigned* h_in, unsigned* h_out, size_t n) {
  unsigned* d_data = nullptr;
  // GAP 2: allocate n elements on the device, and copy h_in there (host-to-device).
#ifndef STARTER
  const size_t size_bytes = n * sizeof(unsigned);
  HIP_CHECK(hipMalloc(&d_data, size_bytes));
  HIP_CHECK(hipMemcpy(d_data, h_in, size_bytes, hipMemcpyHostToDevice));
#endif

  // GAP 3: work out how many blocks cover n elements.
#ifdef STARTER
  const unsigned blocks = 1;
#else
  const unsigned blocks = (n + block_size - 1) / block_size;
#endif
  process<<<blocks, block_size>>>(d_data, n);
  HIP_CHECK_LAUNCH();

  // GAP 4: copy the results to h_out (device-to-host).
#ifndef STARTER
  HIP_CHECK(hipMemcpy(h_out, d_data, size_bytes, hipMemcpyDeviceToHost));
#endif

  // GAP 5: free the device memory.
#ifndef STARTER
  HIP_CHECK(hipFree(d_data));
#endif
}
