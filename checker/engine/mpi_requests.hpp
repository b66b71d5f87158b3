// What mpi_hooks.hpp tells the engine. Only this side is built without MPI.
#pragma once

#include <cstddef>

#include "stacks.hpp"

namespace hip_check {

// One send or receive, from the call that starts it to the call that completes it.
struct Message;

Message* begin_message(Caller caller);
void record_message_access(Message* message, const void* data, std::size_t bytes, bool receives);
// After its last record_message_access(). `request` is null for a blocking call, which ends it.
void post_message(Message* message, const void* request, std::size_t request_bytes);
void complete_request(const void* request, std::size_t request_bytes);

// For MPI_Wtime. It is defined with the other clocks, in clock_hooks.cpp.
void note_clock_reading(Caller caller);

}  // namespace hip_check
