// What a kernel's threads wrote to host memory and told no other thread of. The kernel is one
// actor, so without this a flag set by its last thread would seem to publish the writes of all.
#pragma once

#include <algorithm>
#include <vector>

#include "records.hpp"
#include "support.hpp"

namespace hip_check {

class UnsharedWrites {
 public:
  void begin_kernel() { forget_all(); }
  void begin_block() { block_start_ = writes_.size(); }
  void resume_thread() { thread_start_ = writes_.size(); }

  void add(Range range, StackId site) {
    if (writes_.size() < most_writes) writes_.push_back({range, site});
  }

  // At any barrier, warp operation or atomic, these may have been handed on. That is assumed.
  void share_those_of_thread() { writes_.resize(std::min(thread_start_, writes_.size())); }
  void share_those_of_block() { writes_.resize(std::min(block_start_, writes_.size())); }

  // Calls visit(range, site) for each, and forgets them.
  template <typename Visit>
  void take(Visit visit) {
    for (const Write& write : writes_) visit(write.range, write.site);
    forget_all();
  }

 private:
  struct Write {
    Range range;
    StackId site = 0;
  };
  // One is enough to show the mistake.
  static constexpr std::size_t most_writes = 4096;

  void forget_all() {
    writes_.clear();
    block_start_ = thread_start_ = 0;
  }

  std::vector<Write> writes_;
  std::size_t block_start_ = 0;
  std::size_t thread_start_ = 0;
};

}  // namespace hip_check
