// Vector clocks, which tell whether one access happens before another.
//
// Each actor (a host thread, a running operation or an MPI request; see order.hpp) owns a slot, in
// which it counts ticks. A slot and a tick together are an epoch, and every access is stamped with
// its actor's current epoch. An actor's vector clock holds, for every slot, the latest tick that is
// known to happen before what the actor does next. To wait for another actor is to join its clock:
// to take the maximum of the two clocks, slot by slot.
//
// For example, a kernel writes a buffer at epoch {slot 1, tick 4}:
//
//   the host's clock                      slot 0   slot 1
//   after the launch                         7        3     3 < 4: a read would be a data race
//   after hipStreamSynchronize, a join       7        4     4 >= 4: the write happens before it
//
// Only synchronization changes a clock, so the answer is the same whichever access ran first.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace hip_check {

// Everything in one slot is totally ordered by its ticks.
struct Epoch {
  std::uint32_t slot = 0;
  std::uint32_t tick = 0;
};

// Each slot has two ticks. The guaranteed one follows only the ordering that HIP promises. The
// incidental one also follows the ordering that arises because a copy of pageable memory
// blocks the host for longer than is promised. Code that needs the second is not portable.
class VectorClock {
 public:
  bool happens_after(Epoch epoch) const { return at(epoch.slot).guaranteed >= epoch.tick; }
  bool happens_after_incidentally(Epoch epoch) const {
    return at(epoch.slot).incidental >= epoch.tick;
  }
  std::uint32_t incidental_tick(std::uint32_t slot) const { return at(slot).incidental; }
  std::size_t size() const { return entries_.size(); }

  void advance_to(Epoch epoch) {
    grow(epoch.slot + 1);
    entries_[epoch.slot] = {epoch.tick, epoch.tick};
  }

  void join(const VectorClock& other) {
    join_incidentally(other);
    for (std::size_t i = 0; i < other.size(); ++i) {
      entries_[i].guaranteed = std::max(entries_[i].guaranteed, other.entries_[i].guaranteed);
    }
  }

  void join_incidentally(const VectorClock& other) {
    grow(other.size());
    for (std::size_t i = 0; i < other.size(); ++i) {
      entries_[i].incidental = std::max(entries_[i].incidental, other.entries_[i].incidental);
    }
  }

  // The minimum, slot by slot: what is guaranteed to happen before both clocks.
  void meet(const VectorClock& other) {
    for (std::size_t i = 0; i < size(); ++i) {
      const std::uint32_t tick = std::min(entries_[i].guaranteed, other.at(i).guaranteed);
      entries_[i] = {tick, tick};
    }
  }

  bool happens_after(const VectorClock& other) const {
    for (std::size_t i = 0; i < other.size(); ++i) {
      if (at(i).guaranteed < other.entries_[i].incidental) return false;
    }
    return true;
  }

  bool happens_after_incidentally(const VectorClock& other) const {
    for (std::size_t i = 0; i < other.size(); ++i) {
      if (at(i).incidental < other.entries_[i].incidental) return false;
    }
    return true;
  }

 private:
  struct Entry {
    std::uint32_t guaranteed = 0;
    std::uint32_t incidental = 0;  // never less than `guaranteed`
  };

  Entry at(std::size_t slot) const { return slot < size() ? entries_[slot] : Entry{}; }
  void grow(std::size_t slots) {
    if (size() < slots) entries_.resize(slots);
  }

  std::vector<Entry> entries_;
};

}  // namespace hip_check
