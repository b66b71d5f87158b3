// A vector clock: how far each line of work is known to have come.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace hip_check {

// A point on one line of work. Everything in a slot is totally ordered by its ticks.
struct Moment {
  std::uint32_t slot = 0;
  std::uint32_t tick = 0;
};

// It keeps two readings: what HIP promises, and what also holds because pageable copies block.
class Clock {
 public:
  bool follows(Moment moment) const { return at(moment.slot).promised >= moment.tick; }
  bool follows_by_luck(Moment moment) const { return at(moment.slot).actual >= moment.tick; }
  std::uint32_t actual_tick(std::uint32_t slot) const { return at(slot).actual; }
  std::size_t size() const { return entries_.size(); }

  void advance_to(Moment moment) {
    grow(moment.slot + 1);
    entries_[moment.slot] = {moment.tick, moment.tick};
  }

  void join(const Clock& other) {
    join_by_luck(other);
    for (std::size_t i = 0; i < other.size(); ++i) {
      entries_[i].promised = std::max(entries_[i].promised, other.entries_[i].promised);
    }
  }

  void join_by_luck(const Clock& other) {
    grow(other.size());
    for (std::size_t i = 0; i < other.size(); ++i) {
      entries_[i].actual = std::max(entries_[i].actual, other.entries_[i].actual);
    }
  }

  // Keeps what both clocks are promised.
  void meet(const Clock& other) {
    for (std::size_t i = 0; i < size(); ++i) {
      const std::uint32_t tick = std::min(entries_[i].promised, other.at(i).promised);
      entries_[i] = {tick, tick};
    }
  }

  bool follows(const Clock& other) const {
    for (std::size_t i = 0; i < other.size(); ++i) {
      if (at(i).promised < other.entries_[i].actual) return false;
    }
    return true;
  }

  bool follows_by_luck(const Clock& other) const {
    for (std::size_t i = 0; i < other.size(); ++i) {
      if (at(i).actual < other.entries_[i].actual) return false;
    }
    return true;
  }

 private:
  struct Entry {
    std::uint32_t promised = 0;
    std::uint32_t actual = 0;
  };

  Entry at(std::size_t slot) const { return slot < size() ? entries_[slot] : Entry{}; }
  void grow(std::size_t slots) {
    if (size() < slots) entries_.resize(slots);
  }

  std::vector<Entry> entries_;
};

}  // namespace hip_check
