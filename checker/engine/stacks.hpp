// Call stacks of the user's code, each logged once and then known by its number.
#pragma once

#include <vector>

#include "basics.hpp"
#include "records.hpp"

namespace hip_check {

// The place that called a hook.
struct Caller {
  Address return_address;
  void* const* frame;
  Address stack_pointer;
};

// A macro, because it must be evaluated in the hook's own frame.
#define HIP_CHECK_CALLER                                                              \
  (::hip_check::Caller{::hip_check::address_of(__builtin_return_address(0)),          \
                       *static_cast<void* const* const*>(__builtin_frame_address(0)), \
                       ::hip_check::address_of(__builtin_dwarf_cfa())})

// Follows frame pointers, which the user's code always has. Quick enough for every access.
StackId stack_of(const Caller& caller);

// The memory that holds the local variables of the user's functions, from the caller outwards.
Range user_frames_of(Caller caller);

// Unwinds, so it also works from deep inside the runtime. It takes microseconds.
StackId current_stack();

// A function of the user's that is in the middle of a call.
struct Frame {
  Address resumes_at;
  Address bottom;  // its locals lie above this, and those of what it calls below
  bool operator==(const Frame& other) const {
    return resumes_at == other.resumes_at && bottom == other.bottom;
  }
};

// Innermost first. It unwinds too.
std::vector<Frame> current_frames();
StackId stack_through(const std::vector<Frame>& frames);

}  // namespace hip_check
