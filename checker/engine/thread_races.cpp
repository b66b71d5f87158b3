#include "thread_races.hpp"

#include <cstring>

namespace hip_check {

void ThreadRaces::begin_kernel(unsigned warp_size) {
  for (std::size_t i = 0; i < std::min(chunks_loaded_, most_chunks); ++i) {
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
  const std::size_t place = chunks_loaded_ % most_chunks;
  if (place == chunks_.size()) chunks_.emplace_back();
  Chunk& chunk = chunks_[place];
  if (chunks_loaded_++ >= most_chunks) chunk_index_.erase(chunk.number);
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

inline bool ThreadRaces::concurrent(const Visit& visit, bool shared) const {
  if (visit.stamp == 0 || visit.stamp < seen_stamp_) return false;
  if (visit.stamp < block_stamp_) return !shared;
  if (visit.thread == thread_ || visit.stamp < barrier_stamp_) return false;
  const unsigned warp = thread_ / warp_size_;
  return visit.thread / warp_size_ != warp || visit.stamp >= warp_stamps_[warp];
}

// A barrier can mend a race within a block. Where both threads update the word, only an atomic can.
Sighting ThreadRaces::kind_of_race(const Visit& other, const Visit& mine, bool shared) const {
  if (shared) return Sighting::race_in_block;
  const bool both_write = changes(other.use) && changes(mine.use);
  return other.stamp < block_stamp_ || both_write ? Sighting::race_in_kernel
                                                  : Sighting::race_in_block;
}

inline void ThreadRaces::check_word(Range range, Address address, Visit mine, bool shared) {
  Word& word = word_at(address);
  const auto races_with = [&](const Visit& other) {
    if (!(other.mask & mine.mask) || !concurrent(other, shared)) return false;
    if (is_atomic(other.use) && is_atomic(mine.use)) return false;
    // A plain look at a value that atomics update is how compare-and-swap loops begin.
    const bool peeks = (other.use == Use::read && is_atomic(mine.use)) ||
                       (mine.use == Use::read && is_atomic(other.use));
    return !peeks || (shared && !other.swaps && !mine.swaps);
  };
  const auto tell = [&](const Visit& other) {
    listener_.threads_raced(kind_of_race(other, mine, shared), address, mine.use, mine.site,
                            other.use, other.site);
  };
  if (races_with(word.write)) {
    if (mine.use != Use::write || word.write.use != Use::write) {
      tell(word.write);
    } else if (!contested_.range.bytes) {
      contested_ = {{range.start, std::min(range.bytes, contested_.before.size())},
                    {},
                    kind_of_race(word.write, mine, shared),
                    mine.site,
                    word.write};
      std::memcpy(contested_.before.data(), reinterpret_cast<const void*>(range.start),
                  contested_.range.bytes);
    }
  } else if (races_with(word.update)) {
    tell(word.update);
  } else if (changes(mine.use) && races_with(word.read)) {
    tell(word.read);
  }
  Visit& last = !changes(mine.use) ? word.read : is_atomic(mine.use) ? word.update : word.write;
  if (last.stamp == mine.stamp && last.thread == mine.thread && last.use == mine.use) {
    mine.mask |= last.mask;
  }
  // Another thread's read or update is the one that a write by this thread would race with.
  if (mine.use == Use::write || !concurrent(last, shared)) last = mine;
}

void ThreadRaces::access(Range range, Use use, StackId site, bool shared, bool swaps) {
  // Not on a read: in `a[i] = b[i]` of a struct, both hooks run before the store is made.
  if (changes(use)) settle();
  for (Address at = range.start; at < range.end(); at = (at | 3) + 1) {
    const auto thread = static_cast<std::uint16_t>(thread_);
    check_word(range, at, {stamp_, site, thread, bytes_of_word(at, range.end()), swaps, use},
               shared);
  }
}

void ThreadRaces::forget(Range range) {
  settle();
  for (Address at = range.start; at < range.end(); at += 4) word_at(at) = {};
}

void ThreadRaces::judge_contested_store() {
  const Range range = contested_.range;
  contested_.range = {};
  const bool same = std::memcmp(contested_.before.data(),
                                reinterpret_cast<const void*>(range.start), range.bytes) == 0;
  listener_.threads_raced(same ? Sighting::same_value_store : contested_.what, range.start,
                          Use::write, contested_.site, Use::write, contested_.other.site);
}

}  // namespace hip_check
