// Local variables that asynchronous copies use. Returning from their function frees them.
#pragma once

#include "basics.hpp"
#include "records.hpp"

namespace hip_check {

// Does nothing unless the range lies in a frame of the user's, on the calling thread's stack.
void remember_if_local(Range range);

// Likewise, and returns a buffer that is marked as gone when the function returns; or else 0.
BufferId follow_local(Range range);

// Called before each HIP call, and so before any wait that would come too late.
void free_returned_locals();

}  // namespace hip_check
