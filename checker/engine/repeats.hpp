// Recognizes the accesses of a kernel that can show nothing new, so that they need no check.
#pragma once

#include <array>

#include "basics.hpp"

namespace hip_check {

// Words that any thread may read again: a read of each is on record, and none has a write that a
// read could race with. Most reads are of these, and cost one look-up.
class SettledWords {
 public:
  bool hold(Range range) const {
    const Line& line = lines_[range.start / line_bytes % line_count];
    const std::uint64_t wanted = bits_for(range.bytes);
    return __builtin_expect(line.key == key_of(range.start), true) &&
           (line.words >> word_of(range.start) & wanted) == wanted;
  }

  void add(Address word) {
    Line& line = lines_[word / line_bytes % line_count];
    if (line.key != key_of(word)) line = {key_of(word), 0};
    line.words |= std::uint64_t{1} << word_of(word);
  }

  void remove(Address word) {
    Line& line = lines_[word / line_bytes % line_count];
    if (line.key == key_of(word)) line.words &= ~(std::uint64_t{1} << word_of(word));
  }

  void clear() {
    generation_ += first_generation;
    if (generation_ != 0) return;
    lines_ = {};
    generation_ = first_generation;
  }

 private:
  static constexpr Address line_bytes = 256;
  static constexpr Address line_count = 1 << 16;
  // A key holds the line's number in its low 40 bits, and the generation above them.
  static constexpr std::uint64_t first_generation = std::uint64_t{1} << 40;

  struct Line {
    std::uint64_t key;
    std::uint64_t words;
  };

  static std::uint64_t bits_for(std::size_t bytes) { return (1U << (bytes + 3) / 4) - 1; }
  static unsigned word_of(Address address) { return address % line_bytes / 4; }
  std::uint64_t key_of(Address address) const { return address / line_bytes + generation_; }

  std::uint64_t generation_ = first_generation;
  std::array<Line, line_count> lines_{};
};

// The address that each instruction last touched, since the running thread last synchronized. A
// loop that adds to one element repeats these.
class OwnAccesses {
 public:
  bool hold(Address instruction, Address address) const {
    const Entry& entry = entries_[instruction % entries_.size()];
    return entry.address == address && entry.instruction == instruction && entry.turn == turn_;
  }
  void add(Address instruction, Address address) {
    entries_[instruction % entries_.size()] = {instruction, address, turn_};
  }
  void clear() { ++turn_; }

 private:
  struct Entry {
    Address instruction;
    Address address;
    std::uint64_t turn;
  };
  std::uint64_t turn_ = 1;
  std::array<Entry, 128> entries_{};
};

}  // namespace hip_check
