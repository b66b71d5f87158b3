#include "thread_races.hpp"

#include <cstring>

namespace hip_check {

void ThreadRaces::begin_kernel(unsigned warp_size) {
  words_.clear();
  check_all_again();
  warp_bits_ = __builtin_ctz(warp_size);
  warp_stamps_ = {};
  stamps_ = {};
}

void ThreadRaces::begin_block() {
  // What a barrier or a flag has settled was settled for the last block only.
  if (stamps_.now != stamps_.block || seen_stamp_ != 0) check_all_again();
  stamps_.block = stamps_.barrier = ++stamps_.now;
  seen_stamp_ = 0;
}

inline bool ThreadRaces::concurrent(const LastAccess& earlier, bool shared) const {
  if (earlier.stamp == 0 || earlier.stamp < seen_stamp_) return false;
  if (earlier.stamp < stamps_.block) return !shared;
  if (earlier.thread == thread_ || earlier.stamp < stamps_.barrier) return false;
  if (earlier.thread == LastAccess::unknown_thread) return false;
  const unsigned warp = thread_ >> warp_bits_;
  return unsigned{earlier.thread} >> warp_bits_ != warp || earlier.stamp >= warp_stamps_[warp];
}

// Whether no thread of this block can be concurrent with it.
inline bool ThreadRaces::precedes_all(const LastAccess& earlier, bool shared) const {
  return earlier.stamp == 0 ||
         (earlier.stamp < stamps_.barrier && (shared || earlier.stamp >= stamps_.block));
}

// A barrier can fix a race within a block. Where both threads update the word, only an atomic can.
ThreadRaces::Race ThreadRaces::race_of(Address address, const LastAccess& current,
                                       const LastAccess& other, bool shared) const {
  const bool between_blocks = other.stamp < stamps_.block;
  const bool both_write = is_write(other.use) && is_write(current.use);
  const bool barrier_helps = shared || !(between_blocks || both_write);
  return {barrier_helps ? Violation::race_in_block : Violation::race_in_kernel, address, current,
          other, between_blocks};
}

void ThreadRaces::find_race(const NewAccess& access, Address address, const LastAccess& current,
                            const Word& word) {
  const auto races_with = [&](const LastAccess& other) {
    if (!(other.mask & current.mask) || !concurrent(other, access.shared)) return false;
    if (is_atomic(other.use) && is_atomic(current.use)) return false;
    // A compare-and-swap loop begins with a plain read of the value, which is no mistake.
    const bool plain_read_of_atomic = (other.use == AccessType::read && is_atomic(current.use)) ||
                                      (current.use == AccessType::read && is_atomic(other.use));
    return !plain_read_of_atomic || (access.shared && !other.swaps && !current.swaps);
  };
  const auto report_race = [&](const LastAccess& other) {
    listener_.threads_raced(race_of(address, current, other, access.shared));
  };
  if (races_with(word.write)) {
    own_.clear();  // the same access again would get past this write, and meet the reads
    if (current.use != AccessType::write) {
      report_race(word.write);
    } else if (!conflicting_store_.range.bytes) {
      const Range range{access.range.start,
                        std::min(access.range.bytes, conflicting_store_.before.size())};
      conflicting_store_ = {range, {}, race_of(range.start, current, word.write, access.shared)};
      std::memcpy(conflicting_store_.before.data(), reinterpret_cast<const void*>(range.start),
                  range.bytes);
    }
  } else if (races_with(word.update)) {
    report_race(word.update);
  } else if (is_write(current.use) && races_with(word.read)) {
    report_race(word.read);
  }
}

void ThreadRaces::access(const NewAccess& access) {
  const auto& [range, use, site, shared, swaps, may_settle] = access;
  // Not on a read: in `a[i] = b[i]` of a struct, both hooks run before the store is made.
  if (is_write(use)) finish_store();
  const auto thread = static_cast<std::uint16_t>(thread_);
  for (Address at = range.start; at < range.end(); at = (at | 3) + 1) {
    const ByteMask mask = bytes_of_word(at, range.end());
    Word& word = words_.at(at);
    const bool writes_are_over =
        precedes_all(word.write, shared) && precedes_all(word.update, shared);
    if (!writes_are_over || (is_write(use) && !precedes_all(word.read, shared))) {
      find_race(access, at, {stamps_.now, site, thread, mask, swaps, use}, word);
    }
    LastAccess& last = word.of(use);
    const bool continues = last.stamp == stamps_.now && last.thread == thread && last.use == use;
    // Another thread's read or update is the one that a write by this thread would race with.
    if (use == AccessType::write || !concurrent(last, shared)) {
      last.mask = continues ? last.mask | mask : mask;
      last.stamp = stamps_.now;
      last.site = site;
      last.thread = thread;
      last.swaps = swaps;
      last.use = use;
    }
    if (is_write(use)) {
      settled_.remove(at);
    } else if (use == AccessType::read && may_settle && writes_are_over && mask == whole_word) {
      settled_.add(at);
    }
  }
}

void ThreadRaces::forget(Range range) {
  finish_store();
  check_all_again();
  for (Address at = range.start; at < range.end(); at += 4) words_.at(at) = {};
}

void ThreadRaces::report_conflicting_store() {
  const Range range = conflicting_store_.range;
  conflicting_store_.range = {};
  if (std::memcmp(conflicting_store_.before.data(), reinterpret_cast<const void*>(range.start),
                  range.bytes) == 0) {
    conflicting_store_.race.what = Violation::same_value_store;
  }
  listener_.threads_raced(conflicting_store_.race);
}

}  // namespace hip_check
