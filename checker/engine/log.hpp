// Writes the log. It is a mapped file, so it survives a crash or a kill. Safe from any thread.
#pragma once

#include <cstddef>

#include "records.hpp"

namespace hip_check {

// Returns how many records with this tag there now are, which is the new record's id.
std::uint32_t append_bytes(Tag tag, const void* data, std::size_t bytes);

template <typename Record>
std::uint32_t append(const Record& record) {
  return append_bytes(Record::tag, &record, sizeof record);
}

TextId text_id(const char* text);

// Logs a violation, unless the same code has already committed it earlier in queue order.
void report(const ViolationRecord& violation);

// Ends the program, because it is past one of the checker's limits.
[[noreturn]] void stop_at_limit(const char* reason);

// Ends the program at once. The log already says why.
[[noreturn]] void end_program();

std::int64_t now_ns();

}  // namespace hip_check
