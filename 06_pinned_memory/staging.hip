// Lesson 06, going further: staging.
//
// An array that is too large to pin, or is copied only once, can go through a small ring of pinned
// buffers. The driver does that too, but with one thread, which cannot keep up with the link.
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

// One pinned buffer of the ring, and the event that tells when its latest copy has ended.
struct Slot {
  explicit Slot(size_t n) : h_buffer(n) {}
  lesson::PinnedArray<unsigned> h_buffer;
  lesson::Event copied;
};

// Two slots for each thread, so that it can work on one while the device copies the other.
struct Ring {
  Ring(size_t threads, size_t piece_n) : piece_n(piece_n) {
    slots.reserve(2 * threads);
    while (slots.size() < 2 * threads) slots.emplace_back(piece_n);
  }
  size_t piece_n;
  std::vector<Slot> slots;
  lesson::Stream stream;  // one is enough, as there is only one link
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

void report(lesson::Run& run, lesson::Comparison& forms, const std::string& way, size_t n) {
  const size_t size_bytes = n * sizeof(unsigned);
  forms.measure(way, "One " + way + " of " + lesson::format_bytes(size_bytes));
  forms.record_timeline();
  forms.notice_gain("staged " + way, "pageable " + way, "several cores share the host's copying.",
                    "the array is small, cores are few, or the device shares the host's memory.");
  run.notice(lesson::format("The staged %s reached %.1f GB/s, %.0f%% of pinned memory's speed.",
                            way.c_str(),
                            lesson::gb_per_s(size_bytes, forms.median_ms("staged " + way)),
                            100 * forms.speedup("staged " + way, "pinned " + way)));
}

void compare_uploads(lesson::Run& run, const Job& pageable, const Job& pinned, const Ring& ring) {
  const auto reset = [&] {
    HIP_CHECK(hipMemset(pinned.d_data, lesson::poison_byte, pinned.size_bytes()));
    HIP_CHECK(hipDeviceSynchronize());
  };
  // This also leaves the input in the pinned array, ready for the next upload from there.
  const auto check = [&](const std::string& name) {
    download(pinned);
    lesson::verify_copy(name, pinned.h_data, pinned.n);
  };
  lesson::Comparison forms(run, reset, check);
  forms.add("pageable upload", [&] { upload(pageable); });
  forms.add("staged upload", [&] { staged(pageable, ring, upload_pieces); });
  forms.add("pinned upload", [&] { upload(pinned); });
  report(run, forms, "upload", pinned.n);
}

void compare_downloads(lesson::Run& run, const Job& pageable, const Job& pinned, const Ring& ring) {
  const auto check_and_poison = [](const Job& job) {
    return [&job](const std::string& name) {
      lesson::verify_copy(name, job.h_data, job.n);
      lesson::poison(job.h_data, job.n);
    };
  };
  for (const Job& job : {pageable, pinned}) lesson::poison(job.h_data, job.n);
  lesson::Comparison forms(
      run, [] {}, check_and_poison(pageable));
  forms.add("pageable download", [&] { download(pageable); });
  forms.add("staged download", [&] { staged(pageable, ring, download_pieces); });
  forms.add(
      "pinned download", [&] { download(pinned); }, check_and_poison(pinned));
  report(run, forms, "download", pinned.n);
}

}  // namespace

int main(int argc, char** argv) {
  const size_t cores =
      std::clamp(std::thread::hardware_concurrency(), 4u, 16u) - 2;  // two to spare
  lesson::Run run(
      argc, argv, "Moves a pageable array through a ring of pinned buffers, with several threads.",
      {lesson::size_option("--size", "size of the array", {512 * lesson::MiB, 64 * lesson::MiB}),
       lesson::size_option("--piece", "size of each pinned buffer", 2 * lesson::MiB),
       lesson::count_option("--threads", "host threads", cores, 64), lesson::repeat_option(),
       lesson::timeline_option()});
  const size_t threads = run.count("--threads");
  const size_t piece_bytes =
      std::min(run.options()["--piece"].number, run.options()["--size"].number);
  const size_t n = run.elements<unsigned>({2, 1}, 2.0 * threads * piece_bytes);

  // The pinned array is here only to show the limit. Staging needs the ring alone.
  std::vector<unsigned> h_pageable(n);
  const lesson::PinnedArray<unsigned> h_pinned(n);
  const lesson::DeviceArray<unsigned> d_data(n);
  const Ring ring(threads, (piece_bytes - 1) / sizeof(unsigned) + 1);
  const Job pageable{h_pageable.data(), d_data, n}, pinned{h_pinned, d_data, n};
  lesson::fill_input(pageable.h_data, n);

  compare_uploads(run, pageable, pinned, ring);
  compare_downloads(run, pageable, pinned, ring);  // of what the last upload left on the device
  return run.finish();
}
