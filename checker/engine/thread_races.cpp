#include "thread_races.hpp"

#include <cstring>

namespace hip_check {

void ThreadRaces::begin_kernel(unsigned warp_size) {
  for (std::size_t i = 0; i < std::min(chunks_loaded_, max_chunks); ++i) {
    chunk_index_.erase(chunks_[i].number);
  }
  chunks_loaded_ = 0;
  recent_chunks_ = {};
  warp_size_ = warp_size;
  warp_stamps_ = {};
  stamp_ = fence_stamp_ = 0;
}

void ThreadRaces::begin_block() {
  block_stamp_ = barrier_stamp_ = ++stamp_;
  seen_stamp_ = 0;
}

ThreadRaces::Chunk& ThreadRaces::load_chunk(Address number) {
  if (const auto found = chunk_index_.find(number); found != chunk_index_.end()) {
    return *found->second;
  }
  const std::size_t place = chunks_loaded_ % max_chunks;
  if (place == chunks_.size()) chunks_.emplace_back();
  Chunk& chunk = chunks_[place];
  if (chunks_loaded_++ >= max_chunks) chunk_index_.erase(chunk.number);
  chunk.number = number;
  std::memset(chunk.words.data(), 0, sizeof chunk.words);
  chunk_index_[number] = &chunk;
  return chunk;
}

inline ThreadRaces::Word& ThreadRaces::word_at(Address address) {
  const Address number = address / chunk_bytes;
  Chunk*& recent = recent_chunks_[number * 0x9e3779b97f4a7c15 >> 58];
  if (!recent || recent->number != number) recent = &load_chunk(number);
  return recent->words[address % chunk_bytes / 4];
}

inline bool ThreadRaces::concurrent(const LastAccess& earlier, bool shared) const {
  if (earlier.stamp == 0 || earlier.stamp < seen_stamp_) return false;
  if (earlier.stamp < block_stamp_) return !shared;
  if (earlier.thread == thread_ || earlier.stamp < barrier_stamp_) return false;
  const unsigned warp = thread_ / warp_size_;
  return earlier.thread / warp_size_ != warp || earlier.stamp >= warp_stamps_[warp];
}

// A barrier can fix a race within a block. Where both threads update the word, only an atomic can.
Violation ThreadRaces::kind_of_race(const LastAccess& other, const LastAccess& current,
                                    bool shared) const {
  if (shared) return Violation::race_in_block;
  const bool both_write = is_write(other.use) && is_write(current.use);
  return other.stamp < block_stamp_ || both_write ? Violation::race_in_kernel
                                                  : Violation::race_in_block;
}

inline void ThreadRaces::check_word(Range range, Address address, LastAccess current, bool shared) {
  Word& word = word_at(address);
  const auto races_with = [&](const LastAccess& other) {
    if (!(other.mask & current.mask) || !concurrent(other, shared)) return false;
    if (is_atomic(other.use) && is_atomic(current.use)) return false;
    // A compare-and-swap loop begins with a plain read of the value, which is no mistake.
    const bool plain_read_of_atomic = (other.use == AccessType::read && is_atomic(current.use)) ||
                                      (current.use == AccessType::read && is_atomic(other.use));
    return !plain_read_of_atomic || (shared && !other.swaps && !current.swaps);
  };
  const auto report_race = [&](const LastAccess& other) {
    listener_.threads_raced(kind_of_race(other, current, shared), address, current.use,
                            current.site, other.use, other.site);
  };
  if (races_with(word.write)) {
    if (current.use != AccessType::write || word.write.use != AccessType::write) {
      report_race(word.write);
    } else if (!conflicting_store_.range.bytes) {
      conflicting_store_ = {{range.start, std::min(range.bytes, conflicting_store_.before.size())},
                            {},
                            kind_of_race(word.write, current, shared),
                            current.site,
                            word.write};
      std::memcpy(conflicting_store_.before.data(), reinterpret_cast<const void*>(range.start),
                  conflicting_store_.range.bytes);
    }
  } else if (races_with(word.update)) {
    report_race(word.update);
  } else if (is_write(current.use) && races_with(word.read)) {
    report_race(word.read);
  }
  LastAccess& last = !is_write(current.use)   ? word.read
                     : is_atomic(current.use) ? word.update
                                              : word.write;
  if (last.stamp == current.stamp && last.thread == current.thread && last.use == current.use) {
    current.mask |= last.mask;
  }
  // Another thread's read or update is the one that a write by this thread would race with.
  if (current.use == AccessType::write || !concurrent(last, shared)) last = current;
}

void ThreadRaces::access(Range range, AccessType use, StackId site, bool shared, bool swaps) {
  // Not on a read: in `a[i] = b[i]` of a struct, both hooks run before the store is made.
  if (is_write(use)) finish_store();
  for (Address at = range.start; at < range.end(); at = (at | 3) + 1) {
    const auto thread = static_cast<std::uint16_t>(thread_);
    check_word(range, at, {stamp_, site, thread, bytes_of_word(at, range.end()), swaps, use},
               shared);
  }
}

void ThreadRaces::forget(Range range) {
  finish_store();
  for (Address at = range.start; at < range.end(); at += 4) word_at(at) = {};
}

void ThreadRaces::report_conflicting_store() {
  const Range range = conflicting_store_.range;
  conflicting_store_.range = {};
  const bool same = std::memcmp(conflicting_store_.before.data(),
                                reinterpret_cast<const void*>(range.start), range.bytes) == 0;
  listener_.threads_raced(same ? Violation::same_value_store : conflicting_store_.what, range.start,
                          AccessType::write, conflicting_store_.site, AccessType::write,
                          conflicting_store_.other.site);
}

}  // namespace hip_check
