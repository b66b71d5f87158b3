// Follows the kernel that one worker is running: its blocks, barriers and every access.
#pragma once

#include <hip/cpu/observer.h>

#include <map>
#include <set>
#include <tuple>

#include "buffers.hpp"
#include "lanes.hpp"
#include "thread_races.hpp"
#include "unpublished_writes.hpp"

namespace hip_check {

class KernelTracker final : ThreadRaces::Listener {
 public:
  KernelTracker();

  void begin_block(Actor& kernel, const hip_cpu::BlockInfo& block);
  void resume(unsigned thread);
  void pause();
  void return_early(Caller caller);
  void exit_thread(unsigned thread);
  void declare(const hip_cpu::SharedVariable& variable);
  void reach_barrier(hip_cpu::Site site);
  void release_barrier();
  void reach_warp_operation();
  // The running thread stores to a flag. If that is a release to the host, it has just been made.
  void store_flag(bool released_to_host);
  Lanes& lanes() { return lanes_; }
  ThreadRaces& races() { return races_; }

  // Locals, parameters, and built-in variables such as threadIdx: most accesses, and none that can
  // race.
  bool is_private(Address address) const { return is_local(address) || is_constant(address); }
  bool is_shared(Address address) { return shared_at(address) != nullptr; }
  bool needs_no_check(Range read) {
    return __builtin_expect(races_.settled().hold(read), true) && --skips_left_ > 0;
  }
  void access(Range range, AccessType use, const Caller& caller, Form form);
  void note_overflow(Caller caller) { overflows_[thread_] = stack_of(caller); }
  void note_misaligned(Address address, std::size_t alignment, const char* type, Caller caller);

 private:
  struct Shared {
    Range range;
    const char* name;
    hip_cpu::Site site;
    BufferId buffer;
    std::vector<ByteMask> written;  // in this block, by word

    void begin_block() { written.assign(range.bytes / 4 + 2, 0); }
    std::size_t count_unwritten(Range part, bool writes);
  };
  struct Barrier {
    StackId stack;
    bool passed_by_all;  // in this block
  };
  // How far a thread has come.
  struct ThreadPosition {
    StackId last_site = 0;     // its latest access or early return
    StackId early_return = 0;  // its latest since its last barrier
    bool operator<(const ThreadPosition& other) const {
      return std::tie(last_site, early_return) < std::tie(other.last_site, other.early_return);
    }
  };

  bool is_local(Address address) const {
    return stacks_[0].holds(address) || stacks_[1].holds(address);
  }
  bool is_constant(Address address) const {
    if (!thread_locals_.holds(address))
      return arguments_.holds(address) || warp_size_.holds(address);
    return std::any_of(indices_.begin(), indices_.end(),
                       [&](Range range) { return range.holds(address); });
  }
  void read_constant(Range range, const Caller& caller);
  void log_progress();
  void report_missed_barrier(const ThreadPosition& thread);
  void threads_raced(const ThreadRaces::Race& race) override;
  void check(Range range, AccessType use, StackId site, Form form);
  void report_garbage(const Access& access, BufferId buffer, std::size_t written_bytes);
  Shared* shared_at(Address address);
  static BufferId buffer_of(Shared& shared);
  void check_unknown_memory(Range range, const Access& access);
  void report_overflow(Range range, const Access& access);
  BufferId nearest_argument(Address address) const;
  bool is_captured(Address address) const;
  bool is_new(Violation what, StackId site, StackId other_site = 0, StackId third_site = 0);

  UnpublishedWrites unpublished_;
  Lanes lanes_;
  std::uint64_t blocks_begun_ = 0;
  std::int64_t progress_logged_ns_ = 0;
  Actor* kernel_ = nullptr;
  const hip_cpu::KernelInfo* launch_ = nullptr;
  OperationId operation_ = 0;
  Range thread_locals_;
  std::array<Range, 2> stacks_;
  Range arguments_;
  std::array<Range, 4> indices_;  // threadIdx and its kin, which are among the thread-locals
  Range warp_size_;
  std::vector<Shared> shared_;  // the first is the dynamic shared memory
  std::map<std::pair<const char*, int>, Barrier> barriers_;
  Barrier* open_barrier_ = nullptr;
  hip_cpu::Site open_site_;
  unsigned thread_ = 0;
  std::vector<ThreadPosition> positions_;  // by thread
  std::set<ThreadPosition> exits_;         // where threads of this block have ended
  std::vector<StackId> overflows_;         // by thread: the latest
  std::set<BufferId> misaligned_;
  std::array<std::uint64_t, 64> reported_{};
  // Now and then a read is not skipped, so that the watchdog hears of a loop that has no others.
  std::ptrdiff_t skips_left_ = 0;
  ThreadRaces races_{*this};
};

// Set while this thread runs a kernel's own code.
inline thread_local KernelTracker* running_kernel = nullptr;

}  // namespace hip_check
