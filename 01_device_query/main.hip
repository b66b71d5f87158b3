// Lesson 01: count, select and query devices.
//
// Every HIP call acts on the current device, and every host thread has a current device of its
// own. One thread per device runs a kernel there to confirm what the runtime reported.
#include <hip/hip_runtime.h>

#include <string>
#include <thread>
#include <vector>

#include "lesson.hpp"

namespace {

// What a kernel finds out about the device that it runs on.
struct Seen {
  int wavefront_size;
  int threads_in_block;
};

// A kernel: a function that the host starts, and that many device threads run at once.
__global__ void look_around(Seen* seen) {
  atomicAdd(&seen->threads_in_block, 1);  // every thread counts itself
  if (threadIdx.x == 0) seen->wavefront_size = warpSize;
}

void describe(lesson::Run& run, int device) {
  hipDeviceProp_t props;
  HIP_CHECK(hipGetDeviceProperties(&props, device));

  // hipMemGetInfo takes no device number. Like most calls, it uses the current device.
  size_t free_bytes = 0, total_bytes = 0;
  HIP_CHECK(hipSetDevice(device));
  HIP_CHECK(hipMemGetInfo(&free_bytes, &total_bytes));

  const auto xyz = [](const int* v) { return lesson::format("%d x %d x %d", v[0], v[1], v[2]); };
  lesson::Table table(lesson::format("device_%d", device), lesson::format("Device %d", device),
                      {"property", "value"});
  table.add({"name", props.name});
  table.add({"architecture", props.gcnArchName});
  table.add({"compute units", props.multiProcessorCount});
  table.add({"wavefront size", props.warpSize});
  table.add({"most threads in a block", props.maxThreadsPerBlock});
  table.add({"largest block", xyz(props.maxThreadsDim)});
  table.add({"largest grid", xyz(props.maxGridSize)});
  table.add({"shared memory per block", lesson::Bytes{props.sharedMemPerBlock}});
  table.add({"memory", lesson::Bytes{total_bytes}});
  table.add({"free memory", lesson::Bytes{free_bytes}});
  table.add({"shares the host's memory", props.integrated ? "yes" : "no"});
  run.print(table);
}

// Runs on a host thread of its own.
void confirm(int device, Seen* h_seen) {
  // A new thread starts on device 0, whatever the thread that made it had selected.
  int current = -1;
  HIP_CHECK(hipGetDevice(&current));
  lesson::require(current == 0, "a new thread starts on device 0");
  HIP_CHECK(hipSetDevice(device));

  hipDeviceProp_t props;
  HIP_CHECK(hipGetDeviceProperties(&props, device));

  // Lesson 02 explains these calls. They run one block, of the largest size that was reported.
  Seen* d_seen = nullptr;
  HIP_CHECK(hipMalloc(&d_seen, sizeof(Seen)));
  HIP_CHECK(hipMemset(d_seen, 0, sizeof(Seen)));
  hipLaunchKernelGGL(look_around, 1, props.maxThreadsPerBlock, 0, nullptr, d_seen);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpy(h_seen, d_seen, sizeof(Seen), hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(d_seen));

  lesson::require(h_seen->wavefront_size == props.warpSize,
                  "the kernel sees the reported wavefront size");
  lesson::require(h_seen->threads_in_block == props.maxThreadsPerBlock,
                  "every thread of the largest block runs");
}

void confirm_all(lesson::Run& run, int device_count) {
  std::vector<Seen> h_seen(device_count);
  std::vector<std::thread> threads(device_count);
  for (int device = 0; device < device_count; ++device) {
    threads[device] = std::thread(confirm, device, &h_seen[device]);
  }
  for (std::thread& thread : threads) thread.join();

  lesson::Table table("confirmed", "What a kernel saw, launched from one host thread per device",
                      {"device", "wavefront size", "threads in block"});
  for (int device = 0; device < device_count; ++device) {
    table.add({device, h_seen[device].wavefront_size, h_seen[device].threads_in_block});
  }
  run.print(table);
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "Lists the devices, and runs a kernel on each to confirm the list.");

  int device_count = 0;
  HIP_CHECK(hipGetDeviceCount(&device_count));
  for (int device = 0; device < device_count; ++device) describe(run, device);

  const int selected = run.count("--device");
  HIP_CHECK(hipSetDevice(selected));
  confirm_all(run, device_count);

  int current = -1;
  HIP_CHECK(hipGetDevice(&current));
  lesson::require(current == selected, "other threads leave this thread's device alone");

  run.notice(lesson::format(
      "Device %d runs threads in wavefronts of %d. Other devices differ, but blocks that are "
      "multiples of 64 suit them all.",
      current, run.device().warpSize));
  run.notice(device_count > 1
                 ? lesson::format("%d threads each selected a device, and the main thread is still "
                                  "on device %d: the current device belongs to the thread.",
                                  device_count, current)
                 : "With one device there is nothing to select. To see several, try: "
                   "HIP_LESSONS_CPU_DEVICES=3 make run BACKEND=cpu");
  return run.finish();
}
