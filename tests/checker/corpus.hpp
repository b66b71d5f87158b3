// The frame of the programs in corpus/. Each is a faulty program and its fixed twin in one:
//
//   hip-check tests/checker/corpus/stream_race.hip -- faulty
//
// "<- KIND" marks the line of each finding that the faulty variant must get, and "<- note" each
// line that its notes must name. A program with no marks is right, and must be silent in both
// variants. "// Devices: 2" asks for two devices, and "// Wavefront: 64" marks a fault
// that needs 64 lanes.
// The build also includes them all in one executable, which takes the name first.
#pragma once

#include <hip/hip_runtime.h>
// After the runtime, which ROCm 5 relies on.
#include <hip/hip_cooperative_groups.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "owners.hpp"
#include "vendor.hpp"

using lesson::DeviceArray;
using lesson::Event;
using lesson::PinnedArray;
using lesson::Stream;

constexpr int n = 256;
constexpr size_t bytes = n * sizeof(int);
constexpr hipMemcpyKind up = hipMemcpyHostToDevice;
constexpr hipMemcpyKind down = hipMemcpyDeviceToHost;

__global__ void fill(int* data, int value) { data[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void add(int* data, int value) { data[blockIdx.x * blockDim.x + threadIdx.x] += value; }

inline bool all_are(const int* data, int value, int count = n) {
  return std::count(data, data + count, value) == count;
}

inline std::vector<int> fetch(const int* d_data, int count = n) {
  std::vector<int> data(count);
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipDeviceSynchronize());
  HIP_CHECK(hipMemcpy(data.data(), d_data, count * sizeof(int), down));
  return data;
}

inline bool device_holds(const int* d_data, int value, int count = n) {
  return all_are(fetch(d_data, count).data(), value, count);
}

// Makes the last device current for one scope. With only one device, nothing changes.
struct OnLastDevice {
  OnLastDevice() {
    HIP_CHECK(hipGetDeviceCount(&number));
    HIP_CHECK(hipSetDevice(--number));
  }
  OnLastDevice(const OnLastDevice&) = delete;
  ~OnLastDevice() { HIP_CHECK(hipSetDevice(0)); }
  int number = 0;
};

// What `queue` gives to the stream, captured in global mode and ready to launch.
struct Graph {
  template <class Queue>
  Graph(hipStream_t stream, const Queue& queue) {
    hipGraph_t graph = nullptr;
    HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    queue();
    HIP_CHECK(hipStreamEndCapture(stream, &graph));
    HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    HIP_CHECK(hipGraphDestroy(graph));
  }
  Graph(const Graph&) = delete;
  ~Graph() { HIP_CHECK(hipGraphExecDestroy(executable)); }
  hipGraphExec_t executable = nullptr;
};

struct Case {
  std::string name;
  bool (*run)(bool fixed);
};

// Not inline: clang 14 would initialise it after the cases have added themselves.
std::vector<Case> cases;

inline bool add_case(const std::string& path, bool (*run)(bool)) {
  const size_t start = path.rfind('/') + 1;
  cases.push_back({path.substr(start, path.rfind('.') - start), run});
  return true;
}

// The body returns whether its result is right.
#define CORPUS_CASE                                \
  bool run(bool fixed);                            \
  const bool registered = add_case(__FILE__, run); \
  bool run([[maybe_unused]] bool fixed)

// [NAME] [faulty]. With no name, runs every twin.
int main(int argc, char** argv) {
  int devices = 0;
  if (hipGetDeviceCount(&devices) != hipSuccess || devices == 0) {
    std::puts("Skipped: no usable GPU");
    return 77;
  }
  const bool faulty = argc > 1 && std::strcmp(argv[argc - 1], "faulty") == 0;
  const char* name = argc > (faulty ? 2 : 1) ? argv[1] : nullptr;
  int ran = 0;
  int wrong = 0;
  for (const Case& each : cases) {
    if (name && each.name != name) continue;
    const bool right = each.run(!faulty);
    std::printf("%s: %s\n", each.name.c_str(), right ? "right" : "WRONG");
    ++ran;
    wrong += right ? 0 : 1;
  }
  if (ran == 0) std::fprintf(stderr, "There is no case named %s\n", name ? name : "");
  return ran == 0 ? 2 : wrong != 0;
}
