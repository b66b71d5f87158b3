// Lesson 01, going further: how HIP reports errors.
//
// A call returns a status. A launch returns nothing, and leaves its status in a slot that each
// host thread has: the last error. This program makes three mistakes on purpose.
#include <hip/hip_runtime.h>

#include <string>

#include "lesson.hpp"

namespace {

__global__ void set_flag(int* flag) {
  if (threadIdx.x == 0) *flag = 1;
}

// Prints nothing yet, but makes sure that each step gave what the lesson says it gives.
void expect(lesson::Table& table, const std::string& step, hipError_t status, hipError_t expected) {
  lesson::require(status == expected, step + " gives " + hipGetErrorName(expected) + ", not " +
                                          hipGetErrorName(status));
  table.add({step, hipGetErrorName(status), hipGetErrorString(status)});
}

// hipPeekAtLastError reads the slot. hipGetLastError reads it and empties it.
void peek_and_get(lesson::Table& table) {
  int device_count = 0;
  HIP_CHECK(hipGetDeviceCount(&device_count));
  const hipError_t status = hipSetDevice(device_count);  // one past the last device
  const hipError_t first_peek = hipPeekAtLastError();
  const hipError_t second_peek = hipPeekAtLastError();
  const hipError_t first_get = hipGetLastError();
  const hipError_t second_get = hipGetLastError();

  expect(table, "select a missing device", status, hipErrorInvalidDevice);
  expect(table, "peek", first_peek, status);
  expect(table, "peek again", second_peek, status);
  expect(table, "get", first_get, status);
  expect(table, "get again", second_get, hipSuccess);
}

// A program may recover from an error, here perhaps by asking for less. It must then empty the
// slot, or the next HIP_CHECK_LAUNCH would blame an innocent launch.
void allocate_too_much(lesson::Table& table) {
  void* d_huge = nullptr;
  const hipError_t status = hipMalloc(&d_huge, size_t{1} << 50);
  const hipError_t left_behind = hipGetLastError();

  expect(table, "allocate 1 PiB", status, hipErrorOutOfMemory);
  expect(table, "get", left_behind, status);
}

// Launches one block and returns the launch's status. `ran` tells whether the kernel ran.
hipError_t try_launch(int threads_in_block, int* ran) {
  int* d_flag = nullptr;
  HIP_CHECK(hipMalloc(&d_flag, sizeof(int)));
  HIP_CHECK(hipMemset(d_flag, 0, sizeof(int)));
  hipLaunchKernelGGL(set_flag, 1, threads_in_block, 0, nullptr, d_flag);
  const hipError_t status = hipGetLastError();
  // These succeed even after a refused launch. Nothing else will tell that the kernel never ran.
  HIP_CHECK(hipMemcpy(ran, d_flag, sizeof(int), hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(d_flag));
  return status;
}

void refuse_a_launch(lesson::Run& run, lesson::Table& table) {
  const int too_many = 2 * run.device().maxThreadsPerBlock;
  int ran = -1;
  const hipError_t status = try_launch(too_many, &ran);
  // Which of the two codes it is depends on the runtime and its version.
  const hipError_t expected =
      status == hipErrorInvalidValue ? hipErrorInvalidValue : hipErrorInvalidConfiguration;
  expect(table, lesson::format("launch %d threads", too_many), status, expected);
  lesson::require(ran == 0, "a refused kernel does not run");

  expect(table, "launch 64 threads", try_launch(64, &ran), hipSuccess);
  lesson::require(ran == 1, "the device still works after a refused launch");

  run.notice(lesson::format(
      "The launch of %d threads in one block was refused with %s, yet the copy after it succeeded "
      "and brought back old data. Check every launch.",
      too_many, hipGetErrorName(status)));
}

// Whether an error survives a later call that succeeds. From ROCm 7, and on CUDA, it does.
bool error_outlives_success() {
  int device = 0;
  const hipError_t status = hipSetDevice(-1);
  HIP_CHECK(hipGetDevice(&device));
  const hipError_t later = hipGetLastError();
  lesson::require(status == hipErrorInvalidDevice, "device -1 is refused");
  lesson::require(later == status || later == hipSuccess, "no other error appears");
  return later == status;
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "Makes mistakes on purpose, and shows how HIP reports them.");

  lesson::Table table("errors", "Each step and its status",
                      {"step", "hipGetErrorName", "hipGetErrorString"});
  peek_and_get(table);
  allocate_too_much(table);
  refuse_a_launch(run, table);
  run.print(table);

  run.notice(error_outlives_success()
                 ? "This runtime keeps an error until it is fetched. ROCm before 7.0 lets the next "
                   "successful call erase it, so fetch it at once."
                 : "This runtime lets the next successful call erase an error: fetch it at once.");
  return run.finish();
}
