// Lesson 06, going further: staging.
//
// An array that is too large to pin, or is copied only once, can go through a small ring of pinned
// buffers. The driver does that too, but with one thread, and one core cannot keep up with the
// link.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#include "lesson.hpp"

namespace {

// One pinned buffer of the ring. Its stream tells when the device has finished with it.
struct Slot {
  explicit Slot(size_t n) : h_buffer(n) {}
  lesson::PinnedArray<unsigned> h_buffer;
  lesson::Stream stream;
};

// The array is cut into pieces, and piece p goes through slot p % slots.size(). There are two
// slots for each thread, so that it can work on one while the device copies the other.
struct Ring {
  Ring(size_t threads, size_t piece_n) : threads(threads), piece_n(piece_n) {
    slots.reserve(2 * threads);
    for (size_t k = 0; k < 2 * threads; ++k) slots.emplace_back(piece_n);
  }
  size_t threads, piece_n;
  std::vector<Slot> slots;
};

struct Job {
  unsigned* h_data;
  unsigned* d_data;
  size_t n;
};

struct Piece {
  const Slot& slot;
  unsigned* h_data;
  unsigned* d_data;
  size_t size_bytes;
};

// Thread t takes pieces t, t + threads, and so on. No two threads ever share a slot.
std::vector<Piece> pieces_of(const Job& job, const Ring& ring, size_t thread) {
  std::vector<Piece> pieces;
  for (size_t p = thread; p * ring.piece_n < job.n; p += ring.threads) {
    const size_t first = p * ring.piece_n, n = std::min(ring.piece_n, job.n - first);
    pieces.push_back({ring.slots[p % ring.slots.size()], job.h_data + first, job.d_data + first,
                      n * sizeof(unsigned)});
  }
  return pieces;
}

void upload_pieces(const std::vector<Piece>& pieces) {
  for (const auto& [slot, h_data, d_data, size_bytes] : pieces) {
    HIP_CHECK(hipStreamSynchronize(slot.stream));  // the slot's previous piece must have left
    std::memcpy(slot.h_buffer, h_data, size_bytes);
    HIP_CHECK(
        hipMemcpyAsync(d_data, slot.h_buffer, size_bytes, hipMemcpyHostToDevice, slot.stream));
  }
}

void download_pieces(const std::vector<Piece>& pieces) {
  const auto request = [&](size_t k) {
    if (k >= pieces.size()) return;
    const auto& [slot, h_data, d_data, size_bytes] = pieces[k];
    HIP_CHECK(
        hipMemcpyAsync(slot.h_buffer, d_data, size_bytes, hipMemcpyDeviceToHost, slot.stream));
  };
  request(0);
  for (size_t k = 0; k < pieces.size(); ++k) {
    request(k + 1);                                          // into the other slot
    HIP_CHECK(hipStreamSynchronize(pieces[k].slot.stream));  // this piece must have arrived
    std::memcpy(pieces[k].h_data, pieces[k].slot.h_buffer, pieces[k].size_bytes);
  }
}

void staged(const Job& job, const Ring& ring, void (*move_pieces)(const std::vector<Piece>&)) {
  int device = 0;
  HIP_CHECK(hipGetDevice(&device));
  std::vector<std::thread> threads(ring.threads);
  for (size_t t = 0; t < ring.threads; ++t) {
    threads[t] = std::thread([&, t] {
      HIP_CHECK(hipSetDevice(device));  // a new thread starts on device 0
      move_pieces(pieces_of(job, ring, t));
    });
  }
  for (std::thread& thread : threads) thread.join();
  HIP_CHECK(hipDeviceSynchronize());  // the last uploads are still on their way
}

void upload(const Job& job) {
  HIP_CHECK(hipMemcpy(job.d_data, job.h_data, job.n * sizeof(unsigned), hipMemcpyHostToDevice));
  HIP_CHECK(hipDeviceSynchronize());  // from pageable memory, the call may return a little early
}

void download(const Job& job) {
  HIP_CHECK(hipMemcpy(job.h_data, job.d_data, job.n * sizeof(unsigned), hipMemcpyDeviceToHost));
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
    HIP_CHECK(hipMemset(pinned.d_data, lesson::poison_byte, pinned.n * sizeof(unsigned)));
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
  const size_t cores = std::clamp(std::thread::hardware_concurrency(), 2u, 8u);
  lesson::Run run(
      argc, argv, "Moves a pageable array through a ring of pinned buffers, with several threads.",
      {lesson::size_option("--size", "size of the array", {512 * lesson::MiB, 64 * lesson::MiB}),
       lesson::size_option("--piece", "size of each pinned buffer", 4 * lesson::MiB),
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
