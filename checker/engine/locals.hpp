// Local variables that asynchronous copies use. Returning from their function frees them.
#pragma once

#include "basics.hpp"
#include "records.hpp"

namespace hip_check {

// Does nothing unless the range lies in a frame of the user's, on the calling thread's stack.
void remember_if_local(Range range);

// For memory that a graph copies, and that is not on the heap. Returns a buffer that is marked as
// gone when its block ends or its function returns.
BufferId follow_local(Range range);

// Called before each HIP call, and so before any wait that would come too late, and as a thread
// ends.
void free_returned_locals();

}  // namespace hip_check
