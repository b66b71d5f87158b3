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

#include "last_accesses.hpp"
#include "repeats.hpp"

namespace hip_check {

class ThreadRaces {
 public:
  struct Race {
    Violation what;
    Address address;
    LastAccess current;
    LastAccess other;
    bool between_blocks;
  };

  // Is told of each pair of conflicting accesses that nothing orders.
  class Listener {
   public:
    virtual void threads_raced(const Race& race) = 0;

   protected:
    ~Listener() = default;
  };

  struct NewAccess {
    Range range;
    AccessType use;
    StackId site;
    bool shared;
    bool swaps;       // a compare-and-swap
    bool may_settle;  // as far as the other detectors go, a read of it need not be checked again
  };

  explicit ThreadRaces(Listener& listener) : listener_(listener) {}

  void begin_kernel(unsigned warp_size);
  void begin_block();
  void switch_to(unsigned thread) {
    thread_ = thread;
    own_.clear();
  }
  void pass_barrier() { stamps_.barrier = next_stamp(); }
  void pass_warp_barrier(unsigned warp) { warp_stamps_[warp] = next_stamp(); }
  // A fence followed by an atomic that another thread reads hands over what came before it.
  void pass_fence() { stamps_.fence = next_stamp(); }
  void read_flag() {
    if (seen_stamp_ != stamps_.fence) check_all_again();
    seen_stamp_ = stamps_.fence;
  }

  // Called before the access is made.
  void access(const NewAccess& access);

  // The accesses that no detector needs to see.
  SettledWords& settled() { return settled_; }
  OwnAccesses& own() { return own_; }
  void check_all_again() {
    settled_.clear();
    own_.clear();
  }

  // The memory was freed, and may go to another thread.
  void forget(Range range);

  // Reports the pending conflicting store, if any, now that its value is in memory.
  void finish_store() {
    if (conflicting_store_.range.bytes) report_conflicting_store();
  }

 private:
  using Word = LastAccesses::Word;
  // Whether a store over another thread's is harmless depends on the value stored.
  struct ConflictingStore {
    Range range;
    std::array<char, 16> before;
    Race race;
  };

  std::uint32_t next_stamp() {
    check_all_again();
    return ++stamps_.now;
  }
  bool concurrent(const LastAccess& earlier, bool shared) const;
  bool precedes_all(const LastAccess& earlier, bool shared) const;
  Race race_of(Address address, const LastAccess& current, const LastAccess& other,
               bool shared) const;
  void find_race(const NewAccess& access, Address address, const LastAccess& current,
                 const Word& word);
  void report_conflicting_store();

  Listener& listener_;
  Stamps stamps_;
  std::uint32_t seen_stamp_ = 0;
  std::array<std::uint32_t, 32> warp_stamps_{};
  unsigned warp_bits_ = 0;
  unsigned thread_ = 0;
  ConflictingStore conflicting_store_{};
  LastAccesses words_{stamps_};
  OwnAccesses own_;
  SettledWords settled_;
};

}  // namespace hip_check
