#include "kernel_watch.hpp"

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

KernelWatch::KernelWatch() : thread_locals_(own_thread_locals()) {}

void KernelWatch::begin_block(Actor& kernel, const hip_cpu::BlockInfo& block) {
  const hip_cpu::KernelInfo& launch = *block.operation->kernel;
  if (operation_ != kernel.operation) {
    operation_ = kernel.operation;
    races_.begin_kernel(hip_cpu::wavefront_size());
    shared_.assign(1, {{}, "extern __shared__", launch.site, 0});
    unshared_.begin_kernel();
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
  last_sites_.assign(std::size_t{launch.block.x} * launch.block.y * launch.block.z, 0);
  open_barrier_ = nullptr;
  some_exited_ = false;
  races_.begin_block();
  unshared_.begin_block();
}

void KernelWatch::resume(unsigned thread) {
  races_.switch_to(thread_ = thread);
  unshared_.resume_thread();
  running_kernel = this;
}

void KernelWatch::pause() {
  races_.settle();
  running_kernel = nullptr;
}

void KernelWatch::exit_thread(unsigned thread) {
  pause();
  some_exited_ = true;
  last_site_of_exited_ = last_sites_[thread];
}

void KernelWatch::declare(const hip_cpu::SharedVariable& variable) {
  const Range range = range_of(variable.memory);
  if (range.start == shared_[0].range.start || shared_at(range.start)) return;
  shared_.push_back({range, variable.name, variable.site, 0});
}

void KernelWatch::reach_barrier(hip_cpu::Site site) {
  pause();
  if (open_barrier_ && site.line == open_site_.line && site.file == open_site_.file) return;
  Barrier& barrier = barriers_[{site.file, site.line}];
  if (!barrier.stack) barrier.stack = current_stack();
  if (!open_barrier_) {
    open_barrier_ = &barrier;
    open_site_ = site;
  } else if (is_new(Sighting::different_barriers, open_barrier_->stack, barrier.stack)) {
    report({Sighting::different_barriers, kernel_->access(Use::read, open_barrier_->stack),
            kernel_->access(Use::read, barrier.stack)});
  }
}

void KernelWatch::reach_warp_operation() {
  pause();
  unshared_.share_those_of_thread();
}

void KernelWatch::store_flag(bool released_to_host) {
  unshared_.share_those_of_thread();
  if (!released_to_host) return;
  // For all that the flag says, the other threads' writes are still to come.
  unshared_.take([&](Range range, StackId site) { touch(*kernel_, range, Use::write, site); });
}

void KernelWatch::release_barrier() {
  races_.pass_barrier();
  unshared_.share_those_of_block();
  if (!open_barrier_) return;
  if (some_exited_) {
    // In a loop, code below the barrier may have run in an earlier round, which proves nothing.
    const StackId witness = open_barrier_->passed_by_all ? 0 : last_site_of_exited_;
    if (is_new(Sighting::barrier_missed, open_barrier_->stack, witness)) {
      report({Sighting::barrier_missed, kernel_->access(Use::read, open_barrier_->stack),
              kernel_->access(Use::read, witness)});
    }
  } else {
    open_barrier_->passed_by_all = true;
  }
  open_barrier_ = nullptr;
}

void KernelWatch::access(Range range, Use use, Caller caller, bool swaps) {
  const StackId site = last_sites_[thread_] = stack_of(caller);
  if (use == Use::read) kernel_->activity.note_read(range.start, site);
  if (shared_at(range.start)) return races_.access(range, use, site, true, swaps);
  const Touched touched = touch(*kernel_, range, use, site);
  if (touched.all_pageable) return check_unknown_memory(range, kernel_->access(use, site));
  if (touched.unwritten_in && use != Use::write && is_new(Sighting::unwritten_read, site)) {
    report({Sighting::unwritten_read, kernel_->access(use, site), {}, touched.unwritten_in});
  }
  if (use == Use::write && touched.in_host_memory) unshared_.add(range, site);
  races_.access(range, use, site, false, swaps);
}

void KernelWatch::check_unknown_memory(Range range, const Access& access) {
  if (thread_locals_.holds(range.start) || the<ReadOnlyData>().holds(range.start)) return;
  if (!is_new(Sighting::kernel_uses_pageable, access.site)) return;
  SightingRecord sighting{Sighting::out_of_bounds, access, {}, 0, 0, range.start, range.bytes};
  const Range dynamic = shared_[0].range;
  if (dynamic.start && Range{dynamic.end(), guard_bytes}.holds(range.start)) {
    sighting.buffer = buffer_of(shared_[0]);
  } else if (is_mapped(range.start)) {
    sighting.what = Sighting::kernel_uses_pageable;
    sighting.buffer = pageable_buffer(range);
  }
  report(sighting);
}

void KernelWatch::threads_raced(Sighting what, Address address, Use use, StackId site,
                                Use other_use, StackId other_site) {
  if (!is_new(what, site, other_site)) return;
  Shared* shared = shared_at(address);
  const Label label = label_at(address);
  if (label.zone != Zone::inside) return;  // already reported as what it is
  report({what, kernel_->access(use, site), kernel_->access(other_use, other_site),
          shared ? buffer_of(*shared) : label.buffer, 0, address});
}

KernelWatch::Shared* KernelWatch::shared_at(Address address) {
  for (Shared& shared : shared_) {
    if (shared.range.holds(address)) return &shared;
  }
  return nullptr;
}

BufferId KernelWatch::buffer_of(Shared& shared) {
  if (!shared.buffer) {
    shared.buffer =
        append(BufferRecord{Memory::shared, shared.range.start, shared.range.bytes, 0,
                            text_id(shared.name), text_id(shared.site.file), shared.site.line});
  }
  return shared.buffer;
}

// A faulty line is faulty in every thread. This keeps all but the first from taking the log's lock.
bool KernelWatch::is_new(Sighting what, StackId site, StackId other_site) {
  const std::uint64_t key = hash_of(what, site, other_site);
  return std::exchange(reported_[key % reported_.size()], key) != key;
}

}  // namespace hip_check
