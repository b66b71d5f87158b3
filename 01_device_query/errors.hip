// Lesson 01, going further: how HIP reports errors.
//
// A call returns a status. A launch returns nothing, and leaves its status in a variable that each
// host thread has: the last error. This program makes three mistakes on purpose.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = "Makes mistakes on purpose, and shows how HIP reports them.";

__global__ void set_flag(int* flag) {
  if (threadIdx.x == 0) *flag = 1;
}

struct Step {
  std::string name;
  hipError_t status;
  hipError_t expected;
};

// hipPeekAtLastError reads the last error. hipGetLastError reads it and resets it.
void peek_and_get(std::vector<Step>& steps) {
  int device_count = 0;  // devices are numbered from 0, so no device has this number
  HIP_CHECK(hipGetDeviceCount(&device_count));
  steps.push_back({"select a missing device", hipSetDevice(device_count), hipErrorInvalidDevice});
  steps.push_back({"peek", hipPeekAtLastError(), hipErrorInvalidDevice});
  steps.push_back({"peek again", hipPeekAtLastError(), hipErrorInvalidDevice});
  steps.push_back({"get", hipGetLastError(), hipErrorInvalidDevice});
  steps.push_back({"get again", hipGetLastError(), hipSuccess});
}

// A program may recover from an error, here perhaps by asking for less. It must then reset the last
// error, or the next HIP_CHECK_LAUNCH would blame an innocent launch.
void allocate_too_much(std::vector<Step>& steps) {
  void* d_huge = nullptr;
  steps.push_back({"allocate 1 PiB", hipMalloc(&d_huge, size_t{1} << 50), hipErrorOutOfMemory});
  steps.push_back({"get", hipGetLastError(), hipErrorOutOfMemory});
}

// Launches one block and returns the launch's status.
hipError_t try_launch(int threads_in_block) {
  int *d_ran = nullptr, h_ran = -1;
  HIP_CHECK(hipMalloc(&d_ran, sizeof(int)));
  HIP_CHECK(hipMemset(d_ran, 0, sizeof(int)));
  set_flag<<<1, threads_in_block>>>(d_ran);
  const hipError_t status = hipGetLastError();
  // These succeed even after a refused launch. Nothing else will tell that the kernel never ran.
  HIP_CHECK(hipMemcpy(&h_ran, d_ran, sizeof(int), hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(d_ran));
  lesson::require(h_ran == (status == hipSuccess), "the kernel runs unless its launch is refused");
  return status;
}

void launch_too_many_threads(std::vector<Step>& steps) {
  int device = 0, most = 0;
  HIP_CHECK(hipGetDevice(&device));
  HIP_CHECK(hipDeviceGetAttribute(&most, hipDeviceAttributeMaxThreadsPerBlock, device));
  const hipError_t status = try_launch(2 * most);
  // Which of these two codes it is depends on the runtime and its version.
  const hipError_t expected =
      status == hipErrorInvalidValue ? status : hipErrorInvalidConfiguration;
  steps.push_back({"launch " + std::to_string(2 * most) + " threads", status, expected});
  steps.push_back({"launch 64 threads", try_launch(64), hipSuccess});
}

// ROCm 7 and CUDA keep an error until it is fetched. Before ROCm 7, the next success erases it.
hipError_t last_error_after_success() {
  int device = 0;
  lesson::require(hipSetDevice(-1) == hipErrorInvalidDevice, "device -1 is refused");
  HIP_CHECK(hipGetDevice(&device));
  return hipGetLastError();
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  std::vector<Step> steps;
  peek_and_get(steps);
  allocate_too_much(steps);
  launch_too_many_threads(steps);

  lesson::Table table("errors", "Each step and its status",
                      {"step", "hipGetErrorName", "hipGetErrorString"});
  for (const auto& [name, status, expected] : steps) {
    lesson::require(status == expected, name + " gives " + hipGetErrorName(expected) + ", not " +
                                            hipGetErrorName(status));
    table.add({name, hipGetErrorName(status), hipGetErrorString(status)});
  }
  run.print(table);
  std::printf("\nThe last error after a failure and then a success: %s\n",
              hipGetErrorName(last_error_after_success()));
  return run.finish();
}
