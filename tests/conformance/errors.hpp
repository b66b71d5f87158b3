// Status codes, the last error, and what a device reports.
#pragma once

#include "suite.hpp"

namespace suite {

CASE(peeking_keeps_the_last_error_and_getting_clears_it) {
  EXPECT(hipSetDevice(4096) == hipErrorInvalidDevice);
  hipError_t seen_by_another_thread = hipErrorUnknown;
  std::thread([&] { seen_by_another_thread = hipPeekAtLastError(); }).join();
  EXPECT(seen_by_another_thread == hipSuccess);
  EXPECT(hipPeekAtLastError() == hipErrorInvalidDevice);
  EXPECT(hipGetLastError() == hipErrorInvalidDevice);
  EXPECT(hipGetLastError() == hipSuccess);
  EXPECT(std::strstr(hipGetErrorName(hipErrorInvalidDevice), "ErrorInvalidDevice") != nullptr);
  EXPECT(std::strcmp(hipGetErrorString(hipErrorInvalidDevice), hipGetErrorString(hipSuccess)) != 0);
}

static __global__ void __launch_bounds__(64) bounded(int* ran) { *ran = 1; }

CASE(a_refused_launch_sets_the_last_error_and_runs_nothing) {
  Pinned<int> ran;
  const hipDeviceProp_t device = properties();
  hipLaunchKernelGGL(append, 0, 1, 0, nullptr, ran.data, 1);
  EXPECT_FAILURE(hipGetLastError());
  hipLaunchKernelGGL(append, 1, device.maxThreadsPerBlock + 1, 0, nullptr, ran.data, 1);
  EXPECT_FAILURE(hipGetLastError());
  hipLaunchKernelGGL(bounded, 1, 128, 0, nullptr, ran.data);
  EXPECT_FAILURE(hipGetLastError());
#if HIP_VERSION_MAJOR >= 6
  hipLaunchKernelGGL(append, 1, 1, device.sharedMemPerBlock + 1, nullptr, ran.data, 1);
  EXPECT_FAILURE(hipGetLastError());
#endif
  OK(hipDeviceSynchronize());
  EXPECT(ran[0] == 0);
  LAUNCH(bounded, 1, 1, 0, nullptr, ran.data);
  OK(hipDeviceSynchronize());
  EXPECT(ran[0] == 1);
}

CASE(bad_flags_and_handles_are_refused) {
  hipStream_t stream = nullptr;
  hipDeviceProp_t device;
  EXPECT_STATUS(hipErrorInvalidValue, hipStreamCreateWithFlags(&stream, 0x80));
  EXPECT_STATUS(hipErrorInvalidHandle, hipStreamDestroy(nullptr));
  EXPECT_STATUS(hipErrorInvalidDevice, hipGetDeviceProperties(&device, 4096));
}

static __global__ void report_wavefront(int* size) { *size = warpSize; }

CASE(properties_attributes_and_kernels_agree) {
  const hipDeviceProp_t device = properties();
  const auto attribute = [](hipDeviceAttribute_t which) {
    int value = -1;
    OK(hipDeviceGetAttribute(&value, which, 0));
    return value;
  };
  EXPECT(device.name[0] != '\0' && device.gcnArchName[0] != '\0');
  EXPECT(attribute(hipDeviceAttributeWarpSize) == device.warpSize);
  EXPECT(attribute(hipDeviceAttributeMultiprocessorCount) == device.multiProcessorCount);
  EXPECT(attribute(hipDeviceAttributeMaxThreadsPerBlock) == device.maxThreadsPerBlock);
  EXPECT(attribute(hipDeviceAttributeClockRate) == device.clockRate);
  OnDevice<int> size;
  LAUNCH(report_wavefront, 1, 1, 0, nullptr, size.data);
  EXPECT(size.read()[0] == device.warpSize);

  int blocks = 0, grid_size = 0, block_size = 0;
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, report_wavefront, 256, 0));
  EXPECT(blocks >= 1 && blocks * 256 <= device.maxThreadsPerMultiProcessor);
  OK(hipOccupancyMaxPotentialBlockSize(&grid_size, &block_size, report_wavefront, 0, 0));
  EXPECT(grid_size >= 1 && block_size >= 1 && block_size <= device.maxThreadsPerBlock);
}

}  // namespace suite
