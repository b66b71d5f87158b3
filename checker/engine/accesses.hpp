// Where every access by the user's code enters the engine.
#pragma once

#include "kernel_tracker.hpp"
#include "spins.hpp"

// Names the stand-in for a library function. hip-check renames the user's calls of every function
// that has one, and nobody else's.
#define HOOK(name) hip_check_hook_##name

namespace hip_check {

void host_access(Range range, AccessType use, const Caller& caller, Form form);

inline void on_access(Range range, AccessType use, const Caller& caller, Form form) {
  if (KernelTracker* kernel = running_kernel) {
    kernel->access(range, use, caller, form);
  } else if (range.bytes > 16 || is_watched(range.start)) {
    host_access(range, use, caller, form);
  } else if (use == AccessType::write && running_actor) {
    // To the watchdog, any write but one to a local variable is work.
    constexpr std::size_t stack_bytes = 8 << 20;
    if (!Range{caller.stack_pointer, stack_bytes}.holds(range.start)) {
      Activity::count(running_actor->activity.writes);
    }
  }
}

// True of most of a kernel's reads.
inline bool needs_no_check(Range read) {
  KernelTracker* kernel = running_kernel;
  return kernel && kernel->needs_no_check(read);
}

// Flags are atomic or volatile variables. `order` is one of __ATOMIC_RELAXED and the other memory
// orders. A store is announced before it is made and a load after, so that whoever sees the value
// also finds the clock that came with it.
void before_flag_store(Address flag, int order);
void after_flag_load(Address flag, int order);
void on_fence(int order);

// For the deadlock watchdog: the flag was read and left unchanged, or it was changed.
void note_poll(Address flag, Caller caller, Polled polled = Polled::signal);
void note_flag_change();

// Marks the calling thread as blocked for as long as it lives.
class Blocked {
 public:
  Blocked(const char* call, StackId site);
  ~Blocked();
  Blocked(const Blocked&) = delete;
  Blocked& operator=(const Blocked&) = delete;
};

}  // namespace hip_check
