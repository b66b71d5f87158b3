// Lesson 06: pinned memory.
//
// The system may move ordinary, pageable memory at any time, so a copy engine cannot be left alone
// with it. Pinned memory stays put: copies are faster, and the host need not stay to help.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

// With mapped memory a kernel reaches across the link by itself, and no copy engine is involved.
__global__ void copy_elements(unsigned* to, const unsigned* from, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i];
}

// One kind of host memory, and its timings at one size.
struct Memory {
  const char* name;
  unsigned* h_data;
  unsigned* d_mapped = nullptr;  // the device's pointer to h_data, for mapped memory only
  lesson::Samples up{}, up_held{}, down{}, down_held{};
};

void queue_upload(const Memory& m, unsigned* d_data, size_t n, hipStream_t stream) {
  if (m.d_mapped) {
    const unsigned blocks = lesson::blocks_for(n, 256);
    hipLaunchKernelGGL(copy_elements, blocks, 256, 0, stream, d_data, m.d_mapped, n);
    HIP_CHECK_LAUNCH();
  } else {
    HIP_CHECK(
        hipMemcpyAsync(d_data, m.h_data, n * sizeof(unsigned), hipMemcpyHostToDevice, stream));
  }
}

void queue_download(const Memory& m, const unsigned* d_data, size_t n, hipStream_t stream) {
  if (m.d_mapped) {
    const unsigned blocks = lesson::blocks_for(n, 256);
    hipLaunchKernelGGL(copy_elements, blocks, 256, 0, stream, m.d_mapped, d_data, n);
    HIP_CHECK_LAUNCH();
  } else {
    HIP_CHECK(
        hipMemcpyAsync(m.h_data, d_data, n * sizeof(unsigned), hipMemcpyDeviceToHost, stream));
  }
}

// Up and down again, noting for each when the call returned and when the data had arrived.
void round_trip(Memory& m, unsigned* d_data, size_t n, hipStream_t stream) {
  HIP_CHECK(hipMemsetAsync(d_data, lesson::poison_byte, n * sizeof(unsigned), stream));
  lesson::fill_input(m.h_data, n);
  HIP_CHECK(hipStreamSynchronize(stream));  // keeps the memset out of the timing

  const lesson::HostTimer up_timer;
  queue_upload(m, d_data, n, stream);
  m.up_held.add(up_timer.elapsed_ms());
  HIP_CHECK(hipStreamSynchronize(stream));  // until here, the source must not change
  m.up.add(up_timer.elapsed_ms());
  lesson::poison(m.h_data, n);

  const lesson::HostTimer down_timer;
  queue_download(m, d_data, n, stream);
  m.down_held.add(down_timer.elapsed_ms());
  HIP_CHECK(hipStreamSynchronize(stream));  // until here, the destination must not be read
  m.down.add(down_timer.elapsed_ms());
  lesson::verify_copy(m.name, m.h_data, n);
}

// Measures sizes from 4 KiB up to n elements, and returns the timings at the largest.
std::vector<Memory> sweep(lesson::Run& run, const std::vector<Memory>& untimed, size_t n) {
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream stream;
  const std::vector<std::string> headings{"size", "pageable", "allocated", "registered", "mapped"};
  lesson::Table up("upload", "Upload, median GB/s", headings);
  lesson::Table down("download", "Download, median GB/s", headings);

  std::vector<Memory> kinds;
  for (size_t count = 0; count < n;) {
    count = std::min(std::max<size_t>(4 * count, 1024), n);
    kinds = untimed;
    for (int round = 0; round <= run.repeat(); ++round) {
      for (Memory& m : kinds) round_trip(m, d_data, count, stream);
    }
    const size_t size_bytes = count * sizeof(unsigned);
    std::vector<lesson::Cell> up_row{lesson::Bytes{size_bytes}}, down_row = up_row;
    for (const Memory& m : kinds) {
      up_row.emplace_back(lesson::gb_per_s(size_bytes, m.up.median_ms()));
      down_row.emplace_back(lesson::gb_per_s(size_bytes, m.down.median_ms()));
    }
    up.add(up_row);
    down.add(down_row);
  }
  run.print(up);
  run.print(down);
  return kinds;
}

void show_holding(lesson::Run& run, const std::vector<Memory>& kinds) {
  lesson::Table table("held", "How long the queueing call holds the host, at the largest size",
                      {"memory", "upload ms", "held up ms", "download ms", "held down ms"});
  for (const Memory& m : kinds) {
    table.add({m.name, m.up.median_ms(), m.up_held.median_ms(), m.down.median_ms(),
               m.down_held.median_ms()});
  }
  run.print(table);
  const auto held = [](const Memory& m) { return 100 * m.up_held.median_ms() / m.up.median_ms(); };
  run.notice(
      lesson::format("hipMemcpyAsync held the host for %.0f%% of an upload from pageable "
                     "memory, and for %.1f%% of one from pinned memory.",
                     held(kinds[0]), held(kinds[1])));
}

// Pinning is slow. It pays once the copies have saved as much time as pinning and unpinning took.
void show_cost(lesson::Run& run, const std::vector<Memory>& kinds, size_t size_bytes) {
  const Memory& pageable = kinds[0];
  lesson::Samples allocating, registering;
  for (int round = 0; round <= run.repeat(); ++round) {
    void* h_data = nullptr;
    const lesson::HostTimer allocate_timer;
    HIP_CHECK(hipHostMalloc(&h_data, size_bytes, hipHostMallocDefault));
    HIP_CHECK(hipHostFree(h_data));
    allocating.add(allocate_timer.elapsed_ms());

    const lesson::HostTimer register_timer;
    HIP_CHECK(hipHostRegister(pageable.h_data, size_bytes, hipHostRegisterDefault));
    HIP_CHECK(hipHostUnregister(pageable.h_data));
    registering.add(register_timer.elapsed_ms());
  }

  const auto copy_ms = [](const Memory& m) { return (m.up.median_ms() + m.down.median_ms()) / 2; };
  const auto faster = [&](const Memory& m) {  // beyond the noise: than pageable at its best
    return 1.2 * copy_ms(m) < (pageable.up.min_ms() + pageable.down.min_ms()) / 2;
  };
  lesson::Table table("cost", "What pinning and unpinning cost, at the largest size",
                      {"memory", "median ms", "min ms", "max ms", "copies to pay"});
  const auto add = [&](const Memory& m, const lesson::Samples& cost) {
    const size_t copies = std::ceil(cost.median_ms() / std::fabs(copy_ms(pageable) - copy_ms(m)));
    table.add({m.name, cost.median_ms(), cost.min_ms(), cost.max_ms(),
               faster(m) ? lesson::Cell(copies) : lesson::Cell(NAN)});
  };
  add(kinds[1], allocating);
  add(kinds[2], registering);
  run.print(table);
  run.notice(lesson::format("Pinned copies ran %.2fx as fast as pageable ones",
                            copy_ms(pageable) / copy_ms(kinds[1])) +
             (faster(kinds[1])
                  ? ". Pin once and reuse the memory: pinning has its price."
                  : ": no gain beyond the noise. Likely reason: the device shares the host's "
                    "memory, or the size is small."));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Measures copies from and to four kinds of host memory.",
      {lesson::size_option("--size", "the largest copy", {256 * lesson::MiB, 16 * lesson::MiB}),
       lesson::repeat_option()});
  const size_t n = run.elements<unsigned>({4, 1}), size_bytes = n * sizeof(unsigned);

  std::vector<unsigned> h_pageable(n), h_registered(n);
  unsigned *h_allocated = nullptr, *h_mapped = nullptr;
  void* d_mapped = nullptr;
  HIP_CHECK(hipHostMalloc(&h_allocated, size_bytes, hipHostMallocDefault));
  HIP_CHECK(hipHostRegister(h_registered.data(), size_bytes, hipHostRegisterDefault));
  HIP_CHECK(hipHostMalloc(&h_mapped, size_bytes, hipHostMallocMapped));
  HIP_CHECK(hipHostGetDevicePointer(&d_mapped, h_mapped, 0));

  const std::vector<Memory> untimed{{"pageable", h_pageable.data()},
                                    {"allocated", h_allocated},
                                    {"registered", h_registered.data()},
                                    {"mapped", h_mapped, static_cast<unsigned*>(d_mapped)}};
  const std::vector<Memory> kinds = sweep(run, untimed, n);

  HIP_CHECK(hipHostFree(h_allocated));
  HIP_CHECK(hipHostUnregister(h_registered.data()));  // before the vector frees it
  HIP_CHECK(hipHostFree(h_mapped));

  show_holding(run, kinds);
  show_cost(run, kinds, size_bytes);
  return run.finish();
}
