// The data race detector for the threads of one kernel.
//
// A vector clock for each of a million threads would be too large, and is not needed, because
// threads synchronize in few ways. One counter, the stamp, advances at the start of each block and
// at each barrier and fence. For each 4-byte word, the detector keeps the last write, atomic update
// and read, each with its thread and stamp. An earlier access is concurrent with the current one:
//
// - if it came from an earlier block, unless the word is __shared__ and so new in each block;
// - if it came from another thread of this block, and neither a barrier of the block nor one of a
//   wavefront that holds both threads has been passed since.
//
// The exception is an access made before a fence, once a thread has read a flag after that fence.
//
// One worker runs all of a kernel's threads in turn, so this needs no lock, and what it finds does
// not depend on timing.
#pragma once

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "records.hpp"
#include "shadow.hpp"

namespace hip_check {

class ThreadRaces {
 public:
  // Is told of each pair of conflicting accesses that nothing orders.
  class Listener {
   public:
    virtual void threads_raced(Violation what, Address address, AccessType use, StackId site,
                               AccessType other_use, StackId other_site) = 0;

   protected:
    ~Listener() = default;
  };

  explicit ThreadRaces(Listener& listener) : listener_(listener) {}

  void begin_kernel(unsigned warp_size);
  void begin_block();
  void switch_to(unsigned thread) { thread_ = thread; }
  void pass_barrier() { barrier_stamp_ = ++stamp_; }
  void pass_warp_barrier(unsigned warp) { warp_stamps_[warp] = ++stamp_; }
  // A fence followed by an atomic that another thread reads hands over what came before it.
  void pass_fence() { fence_stamp_ = ++stamp_; }
  void read_flag() { seen_stamp_ = fence_stamp_; }

  // Called before the access is made. `swaps` marks a compare-and-swap.
  void access(Range range, AccessType use, StackId site, bool shared, bool swaps);

  // The memory was freed, and may go to another thread.
  void forget(Range range);

  // Reports the pending conflicting store, if any, now that its value is in memory.
  void finish_store() {
    if (conflicting_store_.range.bytes) report_conflicting_store();
  }

 private:
  struct LastAccess {
    std::uint32_t stamp;  // 0: none
    StackId site;
    std::uint16_t thread;
    ByteMask mask : 4;
    bool swaps : 1;
    AccessType use;
  };
  struct Word {
    LastAccess write;
    // An atomic one. It is kept apart, so that it cannot hide a plain write from other atomics.
    LastAccess update;
    LastAccess read;
  };
  static constexpr Address chunk_bytes = 1024;
  // The latest 4 MiB that a kernel touched are remembered, which bounds the memory used here.
  static constexpr std::size_t max_chunks = 4096;
  struct Chunk {
    Address number;
    std::array<Word, chunk_bytes / 4> words;
  };
  // Whether a store over another thread's is harmless depends on the value stored.
  struct ConflictingStore {
    Range range;
    std::array<char, 16> before;
    Violation what;
    StackId site;
    LastAccess other;
  };

  Word& word_at(Address address);
  Chunk& load_chunk(Address number);
  bool concurrent(const LastAccess& earlier, bool shared) const;
  Violation kind_of_race(const LastAccess& other, const LastAccess& current, bool shared) const;
  void check_word(Range range, Address address, LastAccess current, bool shared);
  void report_conflicting_store();

  Listener& listener_;
  std::deque<Chunk> chunks_;
  std::size_t chunks_loaded_ = 0;
  std::unordered_map<Address, Chunk*> chunk_index_;
  std::array<Chunk*, 64> recent_chunks_{};
  ConflictingStore conflicting_store_{};
  unsigned warp_size_ = 1;
  unsigned thread_ = 0;
  // Stamps order the kernel's events: an access came before whatever has a greater stamp.
  std::uint32_t stamp_ = 0;
  std::uint32_t block_stamp_ = 0;
  std::uint32_t barrier_stamp_ = 0;
  std::uint32_t fence_stamp_ = 0;
  std::uint32_t seen_stamp_ = 0;
  std::array<std::uint32_t, 32> warp_stamps_{};
};

}  // namespace hip_check
