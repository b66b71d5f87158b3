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

const char* const usage = "Lists the devices, and runs a kernel on each to confirm the list.";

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

std::string xyz(const int* size) {
  return std::to_string(size[0]) + " x " + std::to_string(size[1]) + " x " +
         std::to_string(size[2]);
}

lesson::Table describe(int device) {
  hipDeviceProp_t props;
  HIP_CHECK(hipGetDeviceProperties(&props, device));

  // hipMemGetInfo takes no device number. Like most calls, it uses the current device.
  size_t free_bytes = 0, total_bytes = 0;
  HIP_CHECK(hipSetDevice(device));
  HIP_CHECK(hipMemGetInfo(&free_bytes, &total_bytes));

  return {"device_" + std::to_string(device),
          "Device " + std::to_string(device),
          {"property", "value"},
          {{"name", props.name},
           {"architecture", props.gcnArchName},
           {"compute units", props.multiProcessorCount},  // a Radeon counts pairs of them
           {"wavefront size", props.warpSize},
           {"most threads in a block", props.maxThreadsPerBlock},
           {"largest block", xyz(props.maxThreadsDim)},
           {"largest grid", xyz(props.maxGridSize)},
           {"shared memory per block", lesson::Bytes{props.sharedMemPerBlock}},
           {"memory", lesson::Bytes{total_bytes}},
           {"free memory", lesson::Bytes{free_bytes}},
           {"shares the host's memory", props.integrated ? "yes" : "no"}}};
}

// Runs on a host thread of its own.
void confirm(int device, Seen* h_seen) {
  // A new thread starts on device 0, whatever the thread that made it had selected.
  int current = -1;
  HIP_CHECK(hipGetDevice(&current));
  HIP_CHECK(hipSetDevice(device));

  hipDeviceProp_t props;
  HIP_CHECK(hipGetDeviceProperties(&props, device));

  // Lesson 02 explains these calls. They run one block, of the largest size that was reported.
  Seen* d_seen = nullptr;
  HIP_CHECK(hipMalloc(&d_seen, sizeof(Seen)));
  HIP_CHECK(hipMemset(d_seen, 0, sizeof(Seen)));
  look_around<<<1, props.maxThreadsPerBlock>>>(d_seen);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpy(h_seen, d_seen, sizeof(Seen), hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(d_seen));

  lesson::require(current == 0, "a new thread starts on device 0");
  lesson::require(h_seen->wavefront_size == props.warpSize, "the wavefront size is as reported");
  lesson::require(h_seen->threads_in_block == props.maxThreadsPerBlock, "every thread runs");
}

lesson::Table confirm_all(int device_count) {
  std::vector<Seen> h_seen(device_count);
  std::vector<std::thread> threads(device_count);
  for (int device = 0; device < device_count; ++device) {
    threads[device] = std::thread(confirm, device, &h_seen[device]);
  }
  lesson::Table table("confirmed", "What a kernel saw, launched from one host thread per device",
                      {"device", "wavefront size", "threads in block"});
  for (int device = 0; device < device_count; ++device) {
    threads[device].join();
    table.add({device, h_seen[device].wavefront_size, h_seen[device].threads_in_block});
  }
  return table;
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);  // this has selected the device that --device names
  int device_count = 0, selected = -1, current = -1;
  HIP_CHECK(hipGetDeviceCount(&device_count));
  HIP_CHECK(hipGetDevice(&selected));
  for (int device = 0; device < device_count; ++device) run.print(describe(device));

  HIP_CHECK(hipSetDevice(selected));
  run.print(confirm_all(device_count));
  HIP_CHECK(hipGetDevice(&current));
  lesson::require(current == selected, "other threads leave this thread's device alone");
  return run.finish();
}
