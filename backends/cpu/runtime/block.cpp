// Runs a block on one worker. Its threads run one after another as a plain loop, until one of them
// reaches a barrier or a warp operation. That thread keeps the worker's stack, those after it get a
// fiber each, and from then on each runs until it has to wait and hands over to the next.
#include <hip/hip_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "context.hpp"
#include "runtime.hpp"

namespace hip_cpu {
namespace {

// A fiber's stack and its guard page. An odd number of pages spreads the stacks over the whole TLB;
// with a power of two, nearly every switch misses it.
size_t fiber_stack_bytes() {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return (thread_stack_bytes / page | 1) * page;
}

[[noreturn]] void die(const char* reason) {
  std::fprintf(stderr, "The HIP CPU backend cannot go on: %s\n", reason);
  std::abort();
}

// The stack of the thread that is this many turns away is fetched into the cache.
constexpr size_t look_ahead = 3;

struct Thread {
  Context context;
  uint3 index{};
  unsigned number = 0;
};

// What a lane brings to a warp operation, and takes from it.
struct Exchange {
  bool waiting = false;
  int line = 0;
  std::uint64_t lanes = 0;
  std::uint64_t value = 0;
  unsigned source_lane = 0;
  std::uint64_t received = 0;
  Votes votes{};
};

std::vector<void (*)()>& shared_announcers() {
  static auto* const instance = new std::vector<void (*)()>;
  return *instance;
}

unsigned thread_number() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Steps through `size` with x fastest.
void advance(uint3& index, dim3 size) {
  if (++index.x < size.x) return;
  index.x = 0;
  if (++index.y < size.y) return;
  index.y = 0;
  ++index.z;
}

char* map(size_t bytes, int protection) {
  void* memory =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) die("there is no address space left for a block's stacks");
  return static_cast<char*>(memory);
}

class BlockRunner;
thread_local BlockRunner* runner = nullptr;

class BlockRunner {
 public:
  BlockRunner() {
    const size_t guard = (runtime().observed.guard_bytes + 255) / 256 * 256;
    dynamic_shared_ = map(max_shared_bytes + 2 * guard, PROT_READ | PROT_WRITE) + guard;
    // The look ahead may pass the end of a list.
    for (auto& list : lists_) std::fill(std::begin(list), std::end(list), &home_);
  }

  void* dynamic_shared() const { return dynamic_shared_; }

  void run(const Task& task, const Kernel& code) {
    kernel_ = &code;
    block_uses_fibers = false;
    if (kernel_observer) return run_observed(task);
    kernel_->run_block(kernel_->info.arguments.address);
    if (block_uses_fibers) leave(home_);
  }

  void barrier(Site site) {
    if (next_ready_ >= quick_count_) return barrier_in_full(site);
    Thread& own = *(at_barrier_[barrier_count_++] = current_);
    own.context.jump_to(take_next().context);
  }

  __attribute__((noinline)) void barrier_in_full(Site site) {
    if (!block_uses_fibers) spread_over_fibers();
    if (kernel_observer) kernel_observer->barrier_reached(current_->number, site);
    at_barrier_[barrier_count_++] = current_;
    hand_over(*current_);
  }

  Votes barrier_vote(bool predicate, Site site) {
    barrier_yes_ += predicate ? 1 : 0;
    barrier_in_full(site);
    return barrier_votes_;
  }

  const Exchange& warp_operation(const WarpRequest& request, std::uint64_t value) {
    if (!block_uses_fibers) spread_over_fibers();
    if (kernel_observer) {
      kernel_observer->warp_requested(current_->number, request);
      kernel_observer->warp_reached(current_->number, request.kind, request.site);
    }
    // Code written for 32 lanes means all of them by this mask.
    const std::uint64_t lanes = request.mask == UINT32_MAX ? UINT64_MAX : request.mask;
    Exchange& exchange = exchanges_[current_->number];
    exchange = {true, request.site.line, lanes, value, request.source_lane};
    ++warp_waiters_;
    hand_over(*current_);
    return exchange;
  }

 private:
  static unsigned thread_count() { return blockDim.x * blockDim.y * blockDim.z; }

  void run_observed(const Task& task) {
    constexpr size_t home_bytes = size_t{4} << 20;
    const auto* home_top = static_cast<const char*>(__builtin_frame_address(0));
    const BlockInfo info{
        &task,
        blockIdx,
        {dynamic_shared_, kernel_->info.dynamic_shared_bytes},
        {{home_top - home_bytes, home_bytes}, {stacks(), max_block_threads * stack_bytes_}},
        {{&threadIdx, sizeof threadIdx},
         {&blockIdx, sizeof blockIdx},
         {&blockDim, sizeof blockDim},
         {&gridDim, sizeof gridDim},
         {&warpSize, sizeof warpSize},
         {&block_uses_fibers, sizeof block_uses_fibers}}};
    kernel_observer->block_began(info);
    for (const auto announce : shared_announcers()) announce();
    uint3 index{};
    const unsigned count = thread_count();
    for (unsigned number = 0; number < count && !block_uses_fibers; ++number) {
      threadIdx = index;
      kernel_observer->thread_resumed(number);
      kernel_->run_thread(kernel_->info.arguments.address);
      if (!block_uses_fibers) kernel_observer->thread_exited(number);
      advance(index, blockDim);
    }
    if (block_uses_fibers) leave(home_);
    kernel_observer->block_ended(info);
  }

  char* stacks() {
    if (stacks_ == nullptr) stacks_ = map(max_block_threads * stack_bytes_, PROT_NONE);
    return stacks_;
  }

  // A fiber lasts as long as the worker, and serves the same thread number in every block.
  [[noreturn]] static void fiber_main() {
    BlockRunner& self = *runner;
    for (;;) {
      self.kernel_->run_thread(self.kernel_->info.arguments.address);
      if (self.next_ready_ < self.quick_count_) {
        Thread& own = *self.current_;
        own.context.jump_to(self.take_next().context);
      } else {
        self.leave(*self.current_);
      }
    }
  }

  void make_fibers(unsigned count) {
    for (; fiber_count_ < count; ++fiber_count_) {
      const auto guard = static_cast<size_t>(sysconf(_SC_PAGESIZE));
      char* stack = stacks() + fiber_count_ * stack_bytes_ + guard;
      const size_t bytes = stack_bytes_ - guard;
      if (mprotect(stack, bytes, PROT_READ | PROT_WRITE) != 0)
        die("there is no memory for a stack");
      // Staggered, or the tops of all the stacks would compete for the same few cache lines.
      fibers_[fiber_count_].number = fiber_count_;
      fibers_[fiber_count_].context.prepare<fiber_main>(stack, bytes - fiber_count_ * 192 % 4096);
    }
  }

  // The threads before the running one have exited, and those after it have not begun.
  __attribute__((noinline)) void spread_over_fibers() {
    block_uses_fibers = true;
    const unsigned first = thread_number();
    const unsigned count = thread_count();
    make_fibers(count);
    current_ = &home_;
    home_.index = threadIdx;
    home_.number = first;
    next_ready_ = ready_count_ = 0;
    uint3 index = threadIdx;
    const dim3 size = blockDim;
    for (unsigned number = first + 1; number < count; ++number) {
      advance(index, size);
      fibers_[number].index = index;
      ready_[ready_count_++] = &fibers_[number];
    }
    quick_count_ = kernel_observer ? 0 : ready_count_;
  }

  // The running thread has exited. For the worker's own context, returns when all of them have.
  void leave(Thread& own) {
    if (kernel_observer) kernel_observer->thread_exited(current_->number);
    if (next_ready_ < ready_count_ || barrier_count_ != 0 || warp_waiters_ != 0) {
      hand_over(own);
    } else if (&own != &home_) {
      own.context.switch_to(home_.context);
    }
  }

  Thread& take_next() {
    ready_[next_ready_ + look_ahead]->context.prefetch();
    Thread& next = *(current_ = ready_[next_ready_++]);
    threadIdx = next.index;
    return next;
  }

  __attribute__((always_inline)) void hand_over(Thread& own) {
    if (next_ready_ == ready_count_) release_waiters();
    Thread& next = take_next();
    if (kernel_observer) kernel_observer->thread_resumed(next.number);
    if (&next != &own) own.context.switch_to(next.context);
  }

  // No thread can run. Lanes in warp operations go first, as they may be on their way to the
  // barrier.
  __attribute__((noinline)) void release_waiters() {
    next_ready_ = ready_count_ = 0;
    if (warp_waiters_ != 0) {
      for (unsigned first = 0; first < thread_count(); first += warpSize) release_warp(first);
    } else {
      release_barrier();
    }
    quick_count_ = kernel_observer ? 0 : ready_count_;
  }

  void release_barrier() {
    std::swap(ready_, at_barrier_);
    ready_count_ = std::exchange(barrier_count_, 0);
    barrier_votes_ = {std::exchange(barrier_yes_, 0), ready_count_};
    if (kernel_observer) kernel_observer->barrier_released();
  }

  // The waiting lanes that are in the same operation as `lane`.
  static std::uint64_t partners(const Exchange* warp, const Exchange& lane) {
    std::uint64_t group = 0;
    for (int i = 0; i < warpSize; ++i) {
      const bool same = warp[i].waiting && warp[i].lanes == lane.lanes &&
                        (lane.lanes != active_lanes || warp[i].line == lane.line);
      group |= std::uint64_t{same} << i;
    }
    return group;
  }

  // Where a warp has diverged, the lanes on the earliest line go on, so that they can catch up with
  // the rest. An operation with a mask is passed over while lanes that it names wait elsewhere.
  static std::uint64_t choose_group(const Exchange* warp) {
    std::uint64_t waiting = 0;
    for (int i = 0; i < warpSize; ++i) waiting |= std::uint64_t{warp[i].waiting} << i;
    std::uint64_t best = 0;
    std::pair<bool, int> best_rank;
    for (std::uint64_t left = waiting; left != 0;) {
      const Exchange& lane = warp[__builtin_ctzll(left)];
      const std::uint64_t group = partners(warp, lane);
      const std::pair rank((lane.lanes & waiting & ~group) != 0, lane.line);
      if (best == 0 || rank < best_rank) {
        best = group;
        best_rank = rank;
      }
      left &= ~group;
    }
    return best;
  }

  void release_warp(unsigned first) {
    Exchange* warp = &exchanges_[first];
    const std::uint64_t group = choose_group(warp);
    if (group == 0) return;
    const auto in_group = [group](unsigned lane) { return (group >> lane & 1) != 0; };
    std::uint64_t yes = 0;
    for (int i = 0; i < warpSize; ++i) yes |= std::uint64_t{in_group(i) && warp[i].value != 0} << i;
    for (int i = 0; i < warpSize; ++i) {
      if (!in_group(i)) continue;
      Exchange& lane = warp[i];
      // AMD's hardware gives zero for a lane that takes no part.
      lane.received = in_group(lane.source_lane) ? warp[lane.source_lane].value : 0;
      lane.votes = {yes, group};
      lane.waiting = false;
      --warp_waiters_;
      ready_[ready_count_++] = first + i == home_.number ? &home_ : &fibers_[first + i];
    }
    if (kernel_observer) kernel_observer->warp_released(first / warpSize, group);
  }

  const Kernel* kernel_ = nullptr;
  Thread* current_ = nullptr;
  Thread** ready_ = lists_[0];
  Thread** at_barrier_ = lists_[1];
  size_t next_ready_ = 0;
  size_t ready_count_ = 0;
  size_t quick_count_ = 0;  // ready_count_, or 0 if an observer must hear of each switch
  size_t barrier_count_ = 0;
  size_t warp_waiters_ = 0;
  size_t barrier_yes_ = 0;
  Votes barrier_votes_{};
  char* dynamic_shared_ = nullptr;
  char* stacks_ = nullptr;
  const size_t stack_bytes_ = fiber_stack_bytes();
  unsigned fiber_count_ = 0;
  Thread home_;  // the one that keeps the worker's stack
  Thread fibers_[max_block_threads];
  Thread* lists_[2][max_block_threads + look_ahead] = {};
  Exchange exchanges_[max_block_threads];
};

BlockRunner& block_runner() {
  if (runner == nullptr) die("host code called a kernel or a function that only kernels may call");
  return *runner;
}

// A lane that would read from outside its group of `width` lanes reads from itself.
unsigned source_lane(Shuffle kind, int operand, int width) {
  const auto lane = static_cast<int>(__lane_id());
  const long long start = lane / width * width;
  long long source = lane ^ operand;
  if (kind == Shuffle::index) source = start + (operand & (width - 1));
  if (kind == Shuffle::up) source = static_cast<long long>(lane) - operand;
  if (kind == Shuffle::down) source = static_cast<long long>(lane) + operand;
  const long long lowest = kind == Shuffle::butterfly ? 0 : start;
  const bool inside = source >= lowest && source < std::min<long long>(start + width, warpSize);
  return static_cast<unsigned>(inside ? source : lane);
}

}  // namespace

void run_blocks(const Task& task, const Kernel& code, std::uint64_t first, std::uint64_t count) {
  if (runner == nullptr) runner = new BlockRunner;
  const dim3 grid = gridDim = task.kernel->grid;
  blockDim = task.kernel->block;
  blockIdx = {static_cast<unsigned>(first % grid.x), static_cast<unsigned>(first / grid.x % grid.y),
              static_cast<unsigned>(first / grid.x / grid.y)};
  for (; count > 0; --count, advance(blockIdx, grid)) runner->run(task, code);
}

// Null on the host, whose threads may initialise a declaration at namespace scope without using it.
void* dynamic_shared_memory() { return runner != nullptr ? runner->dynamic_shared() : nullptr; }

void announce_shared(const volatile void* address, size_t bytes, const char* name, const char* file,
                     int line) {
  if (kernel_observer) {
    kernel_observer->shared_declared(
        {{const_cast<const void*>(address), bytes}, name, {file, line}});
  }
}

bool register_shared(void (*announce)()) {
  shared_announcers().push_back(announce);
  return true;
}

Votes barrier_vote(bool predicate, CallSite site) {
  return block_runner().barrier_vote(predicate, {site.file, site.line});
}

Votes warp_vote(unsigned long long lanes, bool predicate, CallSite site) {
  return block_runner()
      .warp_operation({WarpOperation::vote, {site.file, site.line}, lanes, predicate}, predicate)
      .votes;
}

void warp_sync(unsigned long long lanes, CallSite site) {
  block_runner().warp_operation({WarpOperation::sync, {site.file, site.line}, lanes}, 0);
}

unsigned long long warp_shuffle(unsigned long long lanes, unsigned long long bits, Shuffle kind,
                                int operand, int width, CallSite site) {
  if (width <= 0 || width > warpSize) width = warpSize;
  const WarpRequest request{
      WarpOperation::shuffle,       {site.file, site.line},           lanes, false, kind, operand,
      static_cast<unsigned>(width), source_lane(kind, operand, width)};
  return block_runner().warp_operation(request, bits).received;
}

}  // namespace hip_cpu

void __syncthreads(const char* file, int line) { hip_cpu::block_runner().barrier({file, line}); }

unsigned __lane_id() { return hip_cpu::thread_number() % warpSize; }
