#include "kernel_tracker.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "log.hpp"

namespace hip_check {
namespace {

// Literals, tables of constants and virtual tables, which a GPU compiler would put on the device.
struct ReadOnlyData {
  ReadOnlyData() {
    const auto add_object = [](dl_phdr_info* info, std::size_t, void* result) {
      for (int i = 0; i < info->dlpi_phnum; ++i) {
        const auto& segment = info->dlpi_phdr[i];
        if (segment.p_type == PT_GNU_RELRO ||
            (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))) {
          static_cast<std::vector<Range>*>(result)->push_back(
              {info->dlpi_addr + segment.p_vaddr, segment.p_memsz});
        }
      }
      return 0;
    };
    dl_iterate_phdr(add_object, &ranges);
  }
  bool holds(Address address) const {
    return std::any_of(ranges.begin(), ranges.end(), [&](Range r) { return r.holds(address); });
  }
  std::vector<Range> ranges;
};

// The calling thread's copy of the executable's thread-local variables.
Range own_thread_locals() {
  const auto first_object = [](dl_phdr_info* info, std::size_t, void* result) {
    for (int i = 0; i < info->dlpi_phnum; ++i) {
      if (info->dlpi_phdr[i].p_type != PT_TLS) continue;
      *static_cast<Range*>(result) = {address_of(info->dlpi_tls_data), info->dlpi_phdr[i].p_memsz};
    }
    return 1;
  };
  Range range;
  dl_iterate_phdr(first_object, &range);
  return range;
}

bool is_mapped(Address address) {
  const Address page = address - address % static_cast<Address>(getpagesize());
  return msync(reinterpret_cast<void*>(page), 1, MS_ASYNC) == 0;
}

}  // namespace

KernelTracker::KernelTracker() : thread_locals_(own_thread_locals()) {}

void KernelTracker::begin_block(Actor& kernel, const hip_cpu::BlockInfo& block) {
  const hip_cpu::KernelInfo& launch = *block.operation->kernel;
  if (operation_ != kernel.operation) {
    operation_ = kernel.operation;
    races_.begin_kernel(hip_cpu::wavefront_size());
    shared_.assign(1, {{}, "extern __shared__", launch.site, 0});
    unpublished_.begin_kernel();
    barriers_.clear();
    reported_ = {};
  }
  kernel_ = &kernel;
  kernel.fenced = false;
  private_ = {range_of(launch.arguments),  range_of(block.stacks[0]),   range_of(block.builtins[0]),
              range_of(block.builtins[1]), range_of(block.builtins[2]), range_of(block.builtins[3]),
              range_of(block.stacks[1]),   range_of(block.builtins[4])};
  shared_[0].range = range_of(block.dynamic_shared);
  for (auto& [site, barrier] : barriers_) barrier.passed_by_all = false;
  positions_.assign(std::size_t{launch.block.x} * launch.block.y * launch.block.z, {});
  open_barrier_ = nullptr;
  exits_.clear();
  races_.begin_block();
  unpublished_.begin_block();
}

void KernelTracker::resume(unsigned thread) {
  races_.switch_to(thread_ = thread);
  unpublished_.resume_thread();
  running_kernel = this;
}

void KernelTracker::pause() {
  races_.finish_store();
  running_kernel = nullptr;
}

void KernelTracker::return_early(Caller caller) {
  const StackId site = stack_of(caller);
  positions_[thread_] = {site, site};
}

void KernelTracker::exit_thread(unsigned thread) {
  pause();
  exits_.insert(positions_[thread]);
}

void KernelTracker::declare(const hip_cpu::SharedVariable& variable) {
  const Range range = range_of(variable.memory);
  if (range.start == shared_[0].range.start || shared_at(range.start)) return;
  shared_.push_back({range, variable.name, variable.site, 0});
}

void KernelTracker::reach_barrier(hip_cpu::Site site) {
  pause();
  positions_[thread_].early_return = 0;
  if (open_barrier_ && site.line == open_site_.line && site.file == open_site_.file) return;
  Barrier& barrier = barriers_[{site.file, site.line}];
  if (!barrier.stack) barrier.stack = current_stack();
  if (!open_barrier_) {
    open_barrier_ = &barrier;
    open_site_ = site;
  } else if (is_new(Violation::different_barriers, open_barrier_->stack, barrier.stack)) {
    report({Violation::different_barriers, kernel_->access(AccessType::read, open_barrier_->stack),
            kernel_->access(AccessType::read, barrier.stack)});
  }
}

void KernelTracker::reach_warp_operation() {
  pause();
  unpublished_.publish_for_thread();
}

void KernelTracker::store_flag(bool released_to_host) {
  unpublished_.publish_for_thread();
  if (!released_to_host) return;
  // The flag does not cover the other threads' unpublished writes, so record them again after it.
  unpublished_.take(
      [&](Range range, StackId site) { record_access(*kernel_, range, AccessType::write, site); });
}

void KernelTracker::release_barrier() {
  races_.pass_barrier();
  unpublished_.publish_for_block();
  if (!open_barrier_) return;
  for (const ThreadPosition& thread : exits_) report_missed_barrier(thread);
  if (exits_.empty()) open_barrier_->passed_by_all = true;
  open_barrier_ = nullptr;
}

void KernelTracker::report_missed_barrier(const ThreadPosition& thread) {
  // In a loop, code below the barrier may have run in an earlier round, which proves nothing.
  const StackId last_site = open_barrier_->passed_by_all ? 0 : thread.last_site;
  if (!is_new(Violation::barrier_missed, open_barrier_->stack, last_site, thread.early_return))
    return;
  ViolationRecord violation{Violation::barrier_missed,
                            kernel_->access(AccessType::read, open_barrier_->stack),
                            kernel_->access(AccessType::read, last_site)};
  violation.early_return = thread.early_return;
  report(violation);
}

void KernelTracker::access(Range range, AccessType use, Caller caller, bool swaps) {
  const StackId site = positions_[thread_].last_site = stack_of(caller);
  if (use == AccessType::read) kernel_->activity.note_read(range.start, site);
  if (shared_at(range.start)) return races_.access(range, use, site, true, swaps);
  const AccessResult result = record_access(*kernel_, range, use, site);
  if (result.all_pageable) return check_unknown_memory(range, kernel_->access(use, site));
  if (result.unwritten_in && use != AccessType::write && is_new(Violation::unwritten_read, site)) {
    report({Violation::unwritten_read, kernel_->access(use, site), {}, result.unwritten_in});
  }
  if (use == AccessType::write && result.in_host_memory) unpublished_.add(range, site);
  races_.access(range, use, site, false, swaps);
}

void KernelTracker::check_unknown_memory(Range range, const Access& access) {
  if (thread_locals_.holds(range.start) || singleton<ReadOnlyData>().holds(range.start)) return;
  if (!is_new(Violation::kernel_uses_pageable, access.site)) return;
  ViolationRecord violation{Violation::out_of_bounds, access, {}, 0, 0, range.start, range.bytes};
  const Range dynamic = shared_[0].range;
  if (dynamic.start && Range{dynamic.end(), guard_bytes}.holds(range.start)) {
    violation.buffer = buffer_of(shared_[0]);
  } else if (is_mapped(range.start)) {
    violation.what = Violation::kernel_uses_pageable;
    violation.buffer = pageable_buffer(range);
  }
  report(violation);
}

void KernelTracker::threads_raced(Violation what, Address address, AccessType use, StackId site,
                                  AccessType other_use, StackId other_site) {
  if (!is_new(what, site, other_site)) return;
  Shared* shared = shared_at(address);
  const Label label = label_at(address);
  if (label.zone != Zone::inside) return;  // already reported as what it is
  report({what, kernel_->access(use, site), kernel_->access(other_use, other_site),
          shared ? buffer_of(*shared) : label.buffer, 0, address});
}

KernelTracker::Shared* KernelTracker::shared_at(Address address) {
  for (Shared& shared : shared_) {
    if (shared.range.holds(address)) return &shared;
  }
  return nullptr;
}

BufferId KernelTracker::buffer_of(Shared& shared) {
  if (!shared.buffer) {
    shared.buffer =
        append(BufferRecord{Memory::shared, shared.range.start, shared.range.bytes, 0,
                            text_id(shared.name), text_id(shared.site.file), shared.site.line});
  }
  return shared.buffer;
}

// A faulty line is faulty in every thread. This keeps all but the first from taking the log's lock.
bool KernelTracker::is_new(Violation what, StackId site, StackId other_site, StackId third_site) {
  const std::uint64_t key = hash_of(what, site, other_site, third_site);
  return std::exchange(reported_[key % reported_.size()], key) != key;
}

}  // namespace hip_check
