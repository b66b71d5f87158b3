// The data race detector for streams and the host.
//
// Every tracked byte has a history: a label, which says what memory it is, and the earlier accesses
// that a later one could still race with, each with its epoch (see vector_clock.hpp). A new access
// is compared with each of them. The two are a data race if the earlier one does not happen before
// the new one by the new actor's vector clock, at least one writes, and not both are atomic. Then
// the new access is added, and the entries that it makes redundant are dropped.
//
// A history for each byte would take far too much memory, but most bytes of a buffer have the same
// one. So each distinct history is stored once and numbered, and shadow memory (shadow.hpp) holds
// only that number, called a state. An access turns one state into another. Each thread caches
// these transitions, so the comparison runs for the first element that a kernel touches, and the
// other elements cost one look-up each.
//
// All the threads of a kernel count as one actor here. thread_races.hpp finds races among them.
#pragma once

#include <vector>

#include "order.hpp"
#include "shadow.hpp"

namespace hip_check {

enum class Zone : std::uint8_t { inside, guard, freed };

struct Label {
  BufferId buffer = 0;
  Memory memory = Memory::pageable;
  Zone zone = Zone::inside;
  // The device buffer in which these bytes, or those they were copied from, were never written.
  BufferId unwritten_in = 0;
  // The call that queued their writer, if what it wrote may have come from unwritten memory.
  StackId spoilt_by = 0;
};

struct AccessResult {
  bool all_pageable = true;
  bool in_host_memory = false;  // pinned, registered or managed
  bool forbidden = false;       // outside a buffer, or freed
  std::size_t unwritten_bytes = 0;
  BufferId unwritten_in = 0;  // if there are any
};

// How the program made an access.
enum class Form : std::uint8_t {
  single,        // one load, store or atomic update
  block,         // a copy of a struct, or a library function
  swap,          // a compare-and-swap, or an atomic load, which may begin a loop of those
  atomic_store,  // unlike an update, it does not read the old value
};

// Whether an access reads a value that nothing wrote. A struct may have padding, or a member that
// nobody needs. A small one is loaded just like a number, but is seldom unwritten by half.
inline bool reads_garbage(AccessType use, Form form, std::size_t unwritten_bytes,
                          std::size_t bytes) {
  if (unwritten_bytes == 0 || use == AccessType::write || form == Form::atomic_store) return false;
  return unwritten_bytes == bytes || is_atomic(use) ||
         (form == Form::single && bytes <= 8 && 2 * unwritten_bytes >= bytes);
}

struct UnwrittenRun {
  Range range;
  BufferId buffer;
};

// Records an access, and reports the races and the forbidden memory that it meets.
// Lists the bytes that were unwritten in `unwritten`, if that is given.
AccessResult record_access(const Actor& actor, Range range, AccessType use, StackId site,
                           std::vector<UnwrittenRun>* unwritten = nullptr);

// Gives memory a new label and no history. With the default label, it is no longer tracked.
void reset_memory(Range range, Label label);
// These keep the history.
void relabel_memory(Range range, BufferId buffer, Memory memory);
void watch_if_unwatched(Range range, BufferId pageable_buffer);
void mark_unwritten(Range range, BufferId unwritten_in);

Label label_at(Address address);

// Accesses that happen before `past` can never race again, so histories may drop them.
void set_common_past(const VectorClock& past);

}  // namespace hip_check
