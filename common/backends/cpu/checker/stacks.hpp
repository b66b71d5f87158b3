// Call stacks of the user's code, each logged once and then known by its number.
#pragma once

#include "records.hpp"
#include "support.hpp"

namespace hip_check {

// The place that called a hook.
struct Caller {
  Address return_address;
  void* const* frame;
};

// A macro, because it must be evaluated in the hook's own frame.
#define HIP_CHECK_CALLER                                                     \
  (::hip_check::Caller{::hip_check::address_of(__builtin_return_address(0)), \
                       *static_cast<void* const* const*>(__builtin_frame_address(0))})

// Follows frame pointers, which the user's code always has. Quick enough for every access.
StackId stack_of(Caller caller);

// Unwinds, so it also works from deep inside the runtime. It takes microseconds.
StackId current_stack();

}  // namespace hip_check
