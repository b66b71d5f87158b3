// A kernel's writes to host memory whose threads have not synchronized with any other since. The
// kernel is one actor, so without this list a flag set by one thread would seem to publish the
// writes of all its threads.
#pragma once

#include <algorithm>
#include <vector>

#include "basics.hpp"
#include "records.hpp"

namespace hip_check {

class UnpublishedWrites {
 public:
  void begin_kernel() { forget_all(); }
  void begin_block() { block_start_ = writes_.size(); }
  void resume_thread() { thread_start_ = writes_.size(); }

  void add(Range range, StackId site) {
    if (writes_.size() < max_writes) writes_.push_back({range, site});
  }

  // Any barrier, warp operation or atomic store is assumed to publish the writes before it.
  void publish_for_thread() { writes_.resize(std::min(thread_start_, writes_.size())); }
  void publish_for_block() { writes_.resize(std::min(block_start_, writes_.size())); }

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
  static constexpr std::size_t max_writes = 4096;

  void forget_all() {
    writes_.clear();
    block_start_ = thread_start_ = 0;
  }

  std::vector<Write> writes_;
  std::size_t block_start_ = 0;
  std::size_t thread_start_ = 0;
};

}  // namespace hip_check
