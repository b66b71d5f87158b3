// A launch that always succeeds.
//
// A tuner calls try_launch() with larger and larger blocks, to find the largest that the device
// accepts. It should return hipSuccess once the kernel has run, and the error if the launch was
// refused. A refused launch must not end the program, and its error must not be left for a later
// call to report.
//
// The tuner reports that blocks of a million threads work. They do not. Find out why, and fix it.
#include <hip/hip_runtime.h>

#include "hip_utils.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

__global__ void process_block(unsigned* data) { data[threadIdx.x] = work(data[threadIdx.x]); }

hipError_t try_launch(unsigned* d_data, unsigned threads) {
  process_block<<<1, threads>>>(d_data);
#ifndef STARTER
  // A refused launch queues nothing, so no wait reports it. Reading the error also clears it.
  const hipError_t status = hipGetLastError();
  if (status != hipSuccess) return status;
#endif
  return hipDeviceSynchronize();
}
