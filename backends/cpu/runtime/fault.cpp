// HIP_LESSONS_CPU_FAULT, with which tests prove that a program notices what goes wrong.
#include <unwind.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>

#include "runtime.hpp"

namespace hip_cpu {
namespace {

// Counts calls or downloads, and remembers the first that each call stack made.
struct Tally {
  std::uint64_t total = 0;
  std::set<std::uintptr_t> stacks;
  std::string firsts;

  void note_stack() {
    std::uintptr_t hash = 0;
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* sum) {
          auto& value = *static_cast<std::uintptr_t*>(sum);
          value = value * 1000003 + _Unwind_GetIP(frame);
          return _URC_NO_REASON;
        },
        &hash);
    if (stacks.insert(hash).second) firsts += " " + std::to_string(total);
  }

  void print(const char* what) const {
    std::fprintf(stderr, "HIP_LESSONS_CPU_FAULT: %" PRIu64 " %s; first from each place:%s\n", total,
                 what, firsts.c_str());
  }
};

struct Tallies {
  Tally calls;
  Tally downloads;
};

void print_tallies();

Tallies& tallies() {
  static Tallies* const instance = [] {
    if (settings().fault.kind == Fault::Kind::count) std::atexit(print_tallies);
    return new Tallies;
  }();
  return *instance;
}

void print_tallies() {
  const std::lock_guard lock(runtime().mutex);
  tallies().calls.print("calls");
  tallies().downloads.print("downloads");
}

bool is_chosen(Tally& tally, Fault::Kind kind) {
  const Fault& fault = settings().fault;
  ++tally.total;
  if (fault.kind == Fault::Kind::count) tally.note_stack();
  return fault.kind == kind && (fault.number == 0 || fault.number == tally.total);
}

}  // namespace

bool call_is_to_fail(const char* name) {
  Tally& calls = tallies().calls;
  if (!is_chosen(calls, Fault::Kind::call)) return false;
  std::fprintf(stderr, "HIP_LESSONS_CPU_FAULT: failing call %" PRIu64 ", %s\n", calls.total, name);
  return true;
}

bool download_is_to_be_corrupt() {
  Tally& downloads = tallies().downloads;
  if (!is_chosen(downloads, Fault::Kind::download)) return false;
  if (settings().fault.number != 0) {
    std::fprintf(stderr, "HIP_LESSONS_CPU_FAULT: corrupting download %" PRIu64 "\n",
                 downloads.total);
  } else if (downloads.total == 1) {
    std::fprintf(stderr, "HIP_LESSONS_CPU_FAULT: corrupting every download\n");
  }
  return true;
}

}  // namespace hip_cpu
