// What each byte is and who has touched it. Bytes with the same history share one state, so an
// access is judged once for each history that it meets, and after that costs a look-up.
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
};

struct Touched {
  bool all_pageable = true;
  bool in_host_memory = false;  // pinned, registered or managed
  BufferId unwritten_in = 0;    // set if every byte was unwritten
};

struct UnwrittenRun {
  Range range;
  BufferId buffer;
};

// Records an access, and reports the races and the forbidden memory that it meets.
// Lists the bytes that were unwritten in `unwritten`, if that is given.
Touched touch(const Actor& actor, Range range, Use use, StackId site,
              std::vector<UnwrittenRun>* unwritten = nullptr);

// Gives memory a new label and no history. The default label ends the watch on it.
void reset_memory(Range range, Label label);
// These keep the history.
void relabel_memory(Range range, BufferId buffer, Memory memory);
void watch_if_unwatched(Range range, BufferId pageable_buffer);
void mark_unwritten(Range range, BufferId unwritten_in);

Label label_at(Address address);

// Accesses that this clock follows can be left out of histories from now on.
void set_settled_past(const Clock& past);

}  // namespace hip_check
