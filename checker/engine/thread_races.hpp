// Races between the threads of one kernel. One worker runs all of a kernel's threads in turn, so
// this needs no lock, and what it finds does not depend on timing.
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
  // Told of two accesses with nothing between them.
  class Listener {
   public:
    virtual void threads_raced(Sighting what, Address address, Use use, StackId site, Use other_use,
                               StackId other_site) = 0;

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
  void access(Range range, Use use, StackId site, bool shared, bool swaps);

  // The memory was freed, and may go to another thread.
  void forget(Range range);

  // Judges the last contested store, now that it has been made.
  void settle() {
    if (contested_.range.bytes) judge_contested_store();
  }

 private:
  struct Visit {
    std::uint32_t stamp;  // 0: none
    StackId site;
    std::uint16_t thread;
    ByteMask mask : 4;
    bool swaps : 1;
    Use use;
  };
  struct Word {
    Visit write;
    Visit update;  // atomic; kept apart, so that it cannot hide a plain write from other atomics
    Visit read;
  };
  static constexpr Address chunk_bytes = 1024;
  // The latest 4 MiB that a kernel touched are remembered, which bounds the memory used here.
  static constexpr std::size_t most_chunks = 4096;
  struct Chunk {
    Address number;
    std::array<Word, chunk_bytes / 4> words;
  };
  // Whether a store over another thread's is harmless depends on the value stored.
  struct ContestedStore {
    Range range;
    std::array<char, 16> before;
    Sighting what;
    StackId site;
    Visit other;
  };

  Word& word_at(Address address);
  Chunk& load_chunk(Address number);
  bool concurrent(const Visit& visit, bool shared) const;
  Sighting kind_of_race(const Visit& other, const Visit& mine, bool shared) const;
  void check_word(Range range, Address address, Visit mine, bool shared);
  void judge_contested_store();

  Listener& listener_;
  std::deque<Chunk> chunks_;
  std::size_t chunks_loaded_ = 0;
  std::unordered_map<Address, Chunk*> chunk_index_;
  std::array<Chunk*, 64> recent_chunks_{};
  ContestedStore contested_{};
  unsigned warp_size_ = 1;
  unsigned thread_ = 0;
  // Stamps order the kernel's events: a visit came before whatever has a greater stamp.
  std::uint32_t stamp_ = 0;
  std::uint32_t block_stamp_ = 0;
  std::uint32_t barrier_stamp_ = 0;
  std::uint32_t fence_stamp_ = 0;
  std::uint32_t seen_stamp_ = 0;
  std::array<std::uint32_t, 32> warp_stamps_{};
};

}  // namespace hip_check
