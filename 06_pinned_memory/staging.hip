// Lesson 06, going further: staging.
//
// An array that is too large to pin, or is copied only once, can go through a small ring of pinned
// buffers. NVIDIA's driver does that too, but with one thread, which cannot keep up with the link.
// AMD's does it only up to 1 MiB, and pins a larger array in place for the time of the copy.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "host_copy.hpp"
#include "lesson.hpp"

namespace {

const char* const usage = R"(Moves a pageable array through a ring of pinned buffers.
  --size BYTES        size of the array (512M, or 64M without a GPU)
  --piece BYTES       size of each pinned buffer (2M)
  --repeat 1..100000  timed runs, after one warm-up (5)
  --timeline FILE     write the timeline as FILE.svg, or FILE.json for Perfetto)";

// One pinned buffer of the ring, and the event that tells when its latest copy has ended.
struct Slot {
  unsigned* h_buffer;
  hipEvent_t copied;
};

// Two slots for each thread, so that it can work on one while the device copies the other.
struct Ring {
  Ring(size_t threads, size_t piece_n) : piece_n(piece_n), slots(2 * threads) {
    HIP_CHECK(hipStreamCreate(&stream));
    for (Slot& slot : slots) {
      HIP_CHECK(hipHostMalloc(&slot.h_buffer, piece_n * sizeof(unsigned)));
      HIP_CHECK(hipEventCreateWithFlags(&slot.copied, hipEventDisableTiming));
    }
  }
  ~Ring() {
    for (const Slot& slot : slots) HIP_CHECK(hipEventDestroy(slot.copied));
    for (const Slot& slot : slots) HIP_CHECK(hipHostFree(slot.h_buffer));
    HIP_CHECK(hipStreamDestroy(stream));
  }
  size_t piece_n;
  std::vector<Slot> slots;
  hipStream_t stream = nullptr;  // one is enough, as there is only one link
};

// The whole array, or a piece of it.
struct Job {
  unsigned* h_data;
  unsigned* d_data;
  size_t n;

  size_t size_bytes() const { return n * sizeof(unsigned); }
};

// Hands the next piece to whichever thread asks, so that a slow thread holds nobody up.
struct Pieces {
  Job take() {
    const size_t first = std::min(next.fetch_add(piece_n, std::memory_order_relaxed), all.n);
    return {all.h_data + first, all.d_data + first, std::min(piece_n, all.n - first)};
  }
  Job all;
  size_t piece_n;
  std::atomic<size_t> next{0};
};

void upload_pieces(Pieces& pieces, const Slot* slot, const Slot* other, hipStream_t stream) {
  for (Job piece = pieces.take(); piece.n > 0; piece = pieces.take()) {
    HIP_CHECK(hipEventSynchronize(slot->copied));  // the slot's previous piece must have left
    std::memcpy(slot->h_buffer, piece.h_data, piece.size_bytes());
    HIP_CHECK(hipMemcpyAsync(piece.d_data, slot->h_buffer, piece.size_bytes(),
                             hipMemcpyHostToDevice, stream));
    HIP_CHECK(hipEventRecord(slot->copied, stream));
    std::swap(slot, other);
  }
}

void download_pieces(Pieces& pieces, const Slot* slot, const Slot* other, hipStream_t stream) {
  const auto request = [&](const Slot* into) {
    const Job piece = pieces.take();
    if (piece.n == 0) return piece;
    HIP_CHECK(hipMemcpyAsync(into->h_buffer, piece.d_data, piece.size_bytes(),
                             hipMemcpyDeviceToHost, stream));
    HIP_CHECK(hipEventRecord(into->copied, stream));
    return piece;
  };
  for (Job piece = request(slot); piece.n > 0; std::swap(slot, other)) {
    const Job next = request(other);
    HIP_CHECK(hipEventSynchronize(slot->copied));  // this piece must have arrived
    lesson::copy_past_cache(piece.h_data, slot->h_buffer, piece.size_bytes());
    piece = next;
  }
}

void staged(const Job& job, const Ring& ring, decltype(upload_pieces) move_pieces) {
  int device = 0;
  HIP_CHECK(hipGetDevice(&device));
  Pieces pieces{job, ring.piece_n};
  std::vector<std::thread> threads(ring.slots.size() / 2);
  for (size_t t = 0; t < threads.size(); ++t) {
    threads[t] = std::thread([&, t] {
      HIP_CHECK(hipSetDevice(device));  // a new thread starts on device 0
      move_pieces(pieces, &ring.slots[2 * t], &ring.slots[2 * t + 1], ring.stream);
    });
  }
  for (std::thread& thread : threads) thread.join();
  HIP_CHECK(hipStreamSynchronize(ring.stream));  // the last uploads are still on their way
}

void upload(const Job& job) {
  HIP_CHECK(hipMemcpy(job.d_data, job.h_data, job.size_bytes(), hipMemcpyHostToDevice));
  HIP_CHECK(hipDeviceSynchronize());  // from pageable memory, the call may return a little early
}

void download(const Job& job) {
  HIP_CHECK(hipMemcpy(job.h_data, job.d_data, job.size_bytes(), hipMemcpyDeviceToHost));
}

void compare_uploads(lesson::Run& run, const Job& pageable, const Job& pinned, const Ring& ring) {
  const auto reset = [&] {
    HIP_CHECK(hipMemset(pinned.d_data, 0, pinned.size_bytes()));
    HIP_CHECK(hipDeviceSynchronize());
  };
  // This also leaves the input in the pinned array, ready for the next upload from there.
  const auto check = [&](const std::string& name) {
    download(pinned);
    lesson::verify_copy(name, pinned.h_data, pinned.n);
  };
  lesson::Comparison compare(run, reset, check);
  compare.add("pageable upload", [&] { upload(pageable); });
  compare.add("staged upload", [&] { staged(pageable, ring, upload_pieces); });
  compare.add("pinned upload", [&] { upload(pinned); });
  compare.print("upload", "One upload of the whole array");
}

void compare_downloads(lesson::Run& run, const Job& pageable, const Job& pinned, const Ring& ring) {
  const auto check_and_clear = [](const Job& job) {
    return [&job](const std::string& name) {
      lesson::verify_copy(name, job.h_data, job.n);
      std::memset(job.h_data, 0, job.size_bytes());
    };
  };
  for (const Job& job : {pageable, pinned}) std::memset(job.h_data, 0, job.size_bytes());
  lesson::Comparison compare(run, /*reset=*/nullptr, check_and_clear(pageable));
  compare.add("pageable download", [&] { download(pageable); });
  compare.add("staged download", [&] { staged(pageable, ring, download_pieces); });
  compare.add("pinned download", [&] { download(pinned); }).check = check_and_clear(pinned);
  compare.print("download", "One download of the whole array");
}

}  // namespace

int main(int argc, char** argv) {
  const unsigned cores = std::clamp(std::thread::hardware_concurrency(), 4u, 16u);
  const std::string most = std::to_string(cores - 2);  // two are left for the runtime
  lesson::Run run(argc, argv, usage + ("\n  --threads 1..64  host threads (" + most + ")"));
  const size_t threads = run.count("--threads");
  const size_t piece_bytes = std::min(run.bytes("--piece"), run.bytes("--size"));
  const double ring_bytes = 2.0 * threads * piece_bytes;
  const size_t n = run.elements<unsigned>({/*on_host=*/2, /*on_device=*/1}, ring_bytes);

  // The pinned array is here only to show the limit. Staging needs the ring alone.
  std::vector<unsigned> h_pageable(n);
  unsigned *h_pinned = nullptr, *d_data = nullptr;
  HIP_CHECK(hipHostMalloc(&h_pinned, n * sizeof(unsigned)));
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(unsigned)));
  const Ring ring(threads, (piece_bytes - 1) / sizeof(unsigned) + 1);
  const Job pageable{h_pageable.data(), d_data, n}, pinned{h_pinned, d_data, n};
  lesson::fill_input(pageable.h_data, n);

  compare_uploads(run, pageable, pinned, ring);
  compare_downloads(run, pageable, pinned, ring);  // of what the last upload left on the device
  HIP_CHECK(hipFree(d_data));
  HIP_CHECK(hipHostFree(h_pinned));
  return run.finish();
}
