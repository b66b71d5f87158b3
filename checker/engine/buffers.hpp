// The life of buffers: HIP's allocations, and the host's heap blocks as far as HIP meets them.
#pragma once

#include <hip/cpu/observer.h>

#include "history.hpp"
#include "stacks.hpp"

namespace hip_check {

inline constexpr std::size_t guard_bytes = std::size_t{128} << 10;

inline Range range_of(hip_cpu::Span span) { return {address_of(span.address), span.bytes}; }

// From a region's first byte to its last.
Range extent_of(const hip_cpu::Region& region);

void add_allocation(const hip_cpu::Allocation& allocation, const char* call, StackId stack);
// Logs the call that frees it. The memory is dead once end_allocation() has been called too.
void log_free(const hip_cpu::Allocation& allocation, StackId stack);
void end_allocation(Range range);

// Whether the actor is a kernel, and the buffer on another device to which it has no peer access.
bool is_out_of_reach(const Actor& actor, BufferId buffer);

// `block` has come from malloc or new.
void add_heap_block(Range block, const char* call, Caller caller);
// Before free or delete. False if that must not go ahead: it is no heap block, or is in use.
bool end_heap_block(void* pointer, const char* call, Caller caller);
// The heap block that `address` lies in; empty if none is known.
Range heap_block_at(Address address);

// Names pageable memory: by its heap block if it has one, or else by this range.
BufferId pageable_buffer(Range range);

// For host memory that a graph copies: the heap block at `address`, or 0 if there is none.
// From now on, freeing it calls mark_gone().
BufferId follow_heap_block(Address address);
void mark_gone(BufferId buffer, StackId stack);
bool has_gone(BufferId buffer);

// The accesses of a copy, memset, hipMallocAsync or hipFreeAsync.
void record_transfer(const Actor& actor, const hip_cpu::Operation& operation);

}  // namespace hip_check
