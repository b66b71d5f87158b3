// Lesson 06: pinned, or page-locked, memory.
//
// The system may move ordinary, pageable memory at any time, so a copy engine cannot be left alone
// with it. Pinned memory stays where it is: copies are faster, and the host need not wait for them.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Measures copies from and to four kinds of host memory.
  --size BYTES        the largest copy (256M, or 16M without a GPU)
  --repeat 1..100000  timed runs, after one warm-up (5))";

constexpr unsigned block_size = 256;
constexpr size_t max_blocks = 1 << 22;  // AMD GPUs take fewer than 2^32 threads in a grid
constexpr size_t smallest_n = 1024;     // 4 KiB
constexpr double noise = 1.2;           // a smaller gain than this counts as none

// With mapped memory a kernel reaches across the link by itself, and no copy engine is involved.
__global__ void copy_elements(unsigned* to, const unsigned* from, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride)
    to[i] = from[i];
}

// When a copy's call returned, and when its data had arrived.
struct Times {
  double held_ms, total_ms;
};

// One kind of host memory, the device's end of its copies, and the times of the latest two.
struct Memory {
  const char* name;
  unsigned *h_data, *d_data;
  hipStream_t stream;
  unsigned* d_mapped = nullptr;  // the device's pointer to h_data, for mapped memory only
  Times up{}, down{};
};

void queue_copy(const Memory& m, size_t n, hipMemcpyKind direction) {
  const bool up = direction == hipMemcpyHostToDevice;
  unsigned* on_host = m.d_mapped ? m.d_mapped : m.h_data;
  unsigned *to = up ? m.d_data : on_host, *from = up ? on_host : m.d_data;
  if (m.d_mapped) {
    const unsigned blocks = std::min((n + block_size - 1) / block_size, max_blocks);
    copy_elements<<<blocks, block_size, 0, m.stream>>>(to, from, n);
    HIP_CHECK_LAUNCH();
  } else {
    HIP_CHECK(hipMemcpyAsync(to, from, n * sizeof(unsigned), direction, m.stream));
  }
}

Times time_copy(const Memory& m, size_t n, hipMemcpyKind direction) {
  const lesson::HostTimer timer;
  queue_copy(m, n, direction);
  const double held_ms = timer.elapsed_ms();
  HIP_CHECK(hipStreamSynchronize(m.stream));  // until here, the host must leave h_data alone
  return {held_ms, timer.elapsed_ms()};
}

void round_trip(Memory& m, size_t n) {
  HIP_CHECK(hipMemsetAsync(m.d_data, 0, n * sizeof(unsigned), m.stream));
  lesson::fill_input(m.h_data, n);
  HIP_CHECK(hipStreamSynchronize(m.stream));  // keeps the memset out of the timing
  m.up = time_copy(m, n, hipMemcpyHostToDevice);
  std::memset(m.h_data, 0, n * sizeof(unsigned));
  m.down = time_copy(m, n, hipMemcpyDeviceToHost);
  lesson::verify_copy(m.name, m.h_data, n);
}

// Adds a row of bandwidths for each size up to n elements. Each is four times the one before.
void sweep(lesson::Table& uploads, lesson::Table& downloads, const std::vector<Memory*>& kinds,
           size_t n) {
  for (size_t count = 0; count < n;) {
    count = std::min(std::max(4 * count, smallest_n), n);
    const size_t size_bytes = count * sizeof(unsigned);
    std::vector<lesson::Cell> up{lesson::Bytes{size_bytes}}, down = up;
    for (Memory* m : kinds) {
      round_trip(*m, count);
      up.emplace_back(lesson::gb_per_s(size_bytes, m->up.total_ms));
      down.emplace_back(lesson::gb_per_s(size_bytes, m->down.total_ms));
    }
    uploads.add(up);
    downloads.add(down);
  }
}

// Pinning is slow. It pays once the copies have saved as much time as pinning and unpinning took.
double copies_to_pay(double cost_ms, const Memory& pageable, const Memory& pinned) {
  const double slow_ms = (pageable.up.total_ms + pageable.down.total_ms) / 2;
  const double fast_ms = (pinned.up.total_ms + pinned.down.total_ms) / 2;
  return slow_ms > noise * fast_ms ? std::ceil(cost_ms / (slow_ms - fast_ms)) : NAN;
}

// Unpins two of the arrays and pins them again, to time that.
void repin(lesson::Table& table, const Memory& pageable, Memory& allocated, Memory& registered,
           size_t size_bytes) {
  const lesson::HostTimer timer;
  HIP_CHECK(hipHostFree(allocated.h_data));
  HIP_CHECK(hipHostMalloc(&allocated.h_data, size_bytes, hipHostMallocDefault));
  const double allocate_ms = timer.elapsed_ms();
  HIP_CHECK(hipHostUnregister(registered.h_data));
  HIP_CHECK(hipHostRegister(registered.h_data, size_bytes, hipHostRegisterDefault));
  const double register_ms = timer.elapsed_ms() - allocate_ms;
  table.add({allocated.name, allocate_ms, copies_to_pay(allocate_ms, pageable, allocated)});
  table.add({registered.name, register_ms, copies_to_pay(register_ms, pageable, registered)});
}

std::vector<lesson::Table> empty_tables() {
  const std::vector<std::string> speeds{"size", "pageable", "allocated", "registered", "mapped"},
      held{"memory", "upload ms", "held up ms", "download ms", "held down ms"},
      cost{"memory", "median ms", "copies to pay"};
  return {{"upload", "Upload, median GB/s", speeds},
          {"download", "Download, median GB/s", speeds},
          {"held", "How long the queueing call holds the host, at the largest size", held},
          {"cost", "What pinning and unpinning cost, at the largest size", cost}};
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const size_t n = run.elements<unsigned>({/*on_host=*/4, /*on_device=*/1});
  const size_t size_bytes = n * sizeof(unsigned);
  unsigned* d_data = nullptr;
  hipStream_t stream;
  HIP_CHECK(hipMalloc(&d_data, size_bytes));
  HIP_CHECK(hipStreamCreate(&stream));

  std::vector<unsigned> h_pageable(n), h_registered(n);
  Memory pageable{"pageable", h_pageable.data(), d_data, stream};
  Memory allocated{"allocated", nullptr, d_data, stream};
  Memory registered{"registered", h_registered.data(), d_data, stream};
  Memory mapped{"mapped", nullptr, d_data, stream};
  HIP_CHECK(hipHostMalloc(&allocated.h_data, size_bytes, hipHostMallocDefault));
  HIP_CHECK(hipHostRegister(registered.h_data, size_bytes, hipHostRegisterDefault));
  HIP_CHECK(hipHostMalloc(&mapped.h_data, size_bytes, hipHostMallocMapped));
  HIP_CHECK(hipHostGetDevicePointer(reinterpret_cast<void**>(&mapped.d_mapped), mapped.h_data, 0));

  const std::vector<Memory*> kinds{&pageable, &allocated, &registered, &mapped};
  run.measure(empty_tables(), [&](auto& tables) {
    sweep(tables[0], tables[1], kinds, n);
    for (const Memory* m : kinds) {
      tables[2].add({m->name, m->up.total_ms, m->up.held_ms, m->down.total_ms, m->down.held_ms});
    }
    repin(tables[3], pageable, allocated, registered, size_bytes);
  });

  HIP_CHECK(hipHostFree(allocated.h_data));
  HIP_CHECK(hipHostUnregister(registered.h_data));  // before the vector frees it
  HIP_CHECK(hipHostFree(mapped.h_data));
  HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipFree(d_data));
  return run.finish();
}
