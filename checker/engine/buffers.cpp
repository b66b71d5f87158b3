#include "buffers.hpp"

#include <map>
#include <mutex>
#include <set>

#include "log.hpp"

namespace hip_check {
namespace {

struct HeapBlock {
  std::size_t bytes;
  const char* call;
  StackId stack;
  BufferId buffer;
  bool in_graph = false;
};

struct Heap {
  std::mutex mutex;
  std::map<Address, HeapBlock> blocks;
  std::map<std::pair<Address, std::size_t>, BufferId> other_buffers;
  std::set<BufferId> gone;

  auto find(Address address) {
    auto after = blocks.upper_bound(address);
    if (after == blocks.begin()) return blocks.end();
    --after;
    return Range{after->first, after->second.bytes}.holds(address) ? after : blocks.end();
  }
};

struct DeviceBuffers {
  std::mutex mutex;
  std::map<BufferId, int> devices;
};

Memory memory_of(hip_cpu::MemoryKind kind) {
  switch (kind) {
    case hip_cpu::MemoryKind::device:
    case hip_cpu::MemoryKind::stream_ordered:
      return Memory::device;
    case hip_cpu::MemoryKind::pinned:
      return Memory::pinned;
    case hip_cpu::MemoryKind::registered:
      return Memory::registered;
    case hip_cpu::MemoryKind::managed:
      return Memory::managed;
    case hip_cpu::MemoryKind::variable:
      return Memory::variable;
    default:
      return Memory::pageable;
  }
}

Range row_of(const hip_cpu::Region& region, std::size_t row) {
  return {address_of(region.row(row)), region.width};
}

// A copy of memory that is unwritten only in part (padding, a border, a pitch) is no mistake.
// The unwritten bytes stay marked in the destination, and reading them there is.
// Returns false if they cannot be marked there.
bool propagate_unwritten(const std::vector<UnwrittenRun>& runs, Range source, Range destination) {
  if (runs.empty()) return true;
  if (label_at(destination.start).memory == Memory::pageable) {
    // On a stack the marks would outlive the variable.
    if (heap_block_at(destination.start).bytes == 0) return false;
    watch_if_unwatched(destination, pageable_buffer(destination));
  }
  for (const UnwrittenRun& run : runs) {
    mark_unwritten({destination.start + (run.range.start - source.start), run.range.bytes},
                   run.buffer);
  }
  return true;
}

void record_copy(const Actor& actor, const hip_cpu::Operation& copy) {
  // In pieces, so that the list of runs stays short.
  constexpr std::size_t piece_bytes = 1 << 20;
  BufferId unwritten_in = 0;
  bool any_written = false;
  bool followed = true;
  std::vector<UnwrittenRun> runs;
  for (std::size_t row = 0; row < copy.source.rows; ++row) {
    for (std::size_t done = 0; done < copy.source.width; done += piece_bytes) {
      const std::size_t bytes = std::min(piece_bytes, copy.source.width - done);
      const Range source{row_of(copy.source, row).start + done, bytes};
      const Range destination{row_of(copy.destination, row).start + done, bytes};
      runs.clear();
      const AccessResult read = record_access(actor, source, AccessType::read, 0, &runs);
      // A copy of one word is the copy of a number.
      const Form form = copy.source.width == 4 ? Form::single : Form::block;
      const bool garbage = reads_garbage(AccessType::read, form, read.unwritten_bytes, bytes);
      unwritten_in = garbage ? read.unwritten_in : 0;
      any_written |= unwritten_in == 0;
      record_access(actor, destination, AccessType::write, 0);
      followed &= propagate_unwritten(runs, source, destination);
    }
  }
  if (any_written || !unwritten_in) return;
  report({Violation::unwritten_read, actor.access(AccessType::read, 0), {}, unwritten_in});
  if (!followed) report({Violation::spoilt_read, {}, actor.access(AccessType::write, 0)});
}

}  // namespace

Range extent_of(const hip_cpu::Region& region) {
  if (region.rows == 0) return {};
  return {address_of(region.address),
          row_of(region, region.rows - 1).end() - address_of(region.address)};
}

void add_allocation(const hip_cpu::Allocation& allocation, const char* call, StackId stack) {
  const Range range{address_of(allocation.address), allocation.bytes};
  const Memory memory = memory_of(allocation.kind);
  const BufferId buffer = append(BufferRecord{
      memory, range.start, range.bytes, stack, text_id(allocation.name ? allocation.name : call),
      text_id(allocation.site.file), allocation.site.line, allocation.device});
  if (memory == Memory::device) {
    DeviceBuffers& buffers = singleton<DeviceBuffers>();
    const std::lock_guard lock(buffers.mutex);
    buffers.devices[buffer] = allocation.device;
  }
  if (memory == Memory::registered) return relabel_memory(range, buffer, memory);
  reset_memory(range, {buffer, memory, Zone::inside, memory == Memory::device ? buffer : 0});
  if (allocation.name) return;
  reset_memory({range.start - guard_bytes, guard_bytes}, {buffer, memory, Zone::guard});
  reset_memory({range.end(), guard_bytes - range.end() % ShadowPage::bytes},
               {buffer, memory, Zone::guard});
}

void log_free(const hip_cpu::Allocation& allocation, StackId stack) {
  append(FreedRecord{label_at(address_of(allocation.address)).buffer, stack});
}

void end_allocation(Range range) {
  const Label label = label_at(range.start);
  if (label.memory == Memory::registered) return reset_memory(range, {});
  // Up to the page's end, in the guard, so that dead memory takes no shadow words.
  range.bytes += -range.end() % ShadowPage::bytes;
  reset_memory(range, {label.buffer, label.memory, Zone::freed});
}

bool is_out_of_reach(const Actor& actor, BufferId buffer) {
  if (actor.unreachable_devices == 0) return false;
  DeviceBuffers& buffers = singleton<DeviceBuffers>();
  const std::lock_guard lock(buffers.mutex);
  const auto found = buffers.devices.find(buffer);
  return found != buffers.devices.end() && (actor.unreachable_devices >> found->second & 1) != 0;
}

void add_heap_block(Range block, const char* call, Caller caller) {
  if (block.start == 0 || block.bytes == 0) return;
  HeapBlock entry{block.bytes, call, stack_of(caller), 0};
  if (running_actor && running_actor->role == Role::kernel) {
    entry.buffer = append(
        BufferRecord{Memory::device_heap, block.start, block.bytes, entry.stack, text_id(call)});
    reset_memory(block, {entry.buffer, Memory::device_heap});
  }
  Heap& heap = singleton<Heap>();
  const std::lock_guard lock(heap.mutex);
  // Blocks that a library freed unseen may still be listed where this one now lies.
  if (const auto stale = heap.find(block.start); stale != heap.blocks.end()) {
    heap.blocks.erase(stale);
  }
  heap.blocks.erase(heap.blocks.lower_bound(block.start), heap.blocks.lower_bound(block.end()));
  heap.blocks[block.start] = entry;
}

bool end_heap_block(void* pointer, const char* call, Caller caller) {
  const Address address = address_of(pointer);
  Range block{address, 0};
  BufferId in_graph = 0;
  {
    Heap& heap = singleton<Heap>();
    const std::lock_guard lock(heap.mutex);
    if (const auto found = heap.blocks.find(address); found != heap.blocks.end()) {
      block.bytes = found->second.bytes;
      if (found->second.in_graph) in_graph = found->second.buffer;
      heap.blocks.erase(found);
    }
  }
  if (block.bytes == 0) {
    const Label label = label_at(address);
    if (label.memory == Memory::pageable || label.memory == Memory::registered) return true;
    report({Violation::wrong_free,
            this_actor().access(AccessType::free, stack_of(caller)),
            {},
            label.buffer,
            text_id(call),
            address});
    return false;
  }
  if (in_graph) mark_gone(in_graph, stack_of(caller));
  bool watched = is_watched(block.end() - 1);
  for (Address at = address; at < block.end() && !watched; at += ShadowPage::bytes) {
    watched = is_watched(at);
  }
  if (!watched) return true;
  if (label_at(address).memory != Memory::device_heap) {
    // A copy that is still queued must find both the memory and the record of this call.
    const bool pageable =
        record_access(this_actor(), block, AccessType::free, stack_of(caller)).all_pageable;
    // Only in a graph does a copy of pageable memory outlast its call.
    if (!pageable || (in_graph && oldest_unfinished() != 0)) return false;
  }
  reset_memory(block, {});
  return true;
}

Range heap_block_at(Address address) {
  Heap& heap = singleton<Heap>();
  const std::lock_guard lock(heap.mutex);
  const auto found = heap.find(address);
  return found == heap.blocks.end() ? Range{} : Range{found->first, found->second.bytes};
}

BufferId pageable_buffer(Range range) {
  Heap& heap = singleton<Heap>();
  const std::lock_guard lock(heap.mutex);
  const auto found = heap.find(range.start);
  if (found == heap.blocks.end()) {
    BufferId& buffer = heap.other_buffers[{range.start, range.bytes}];
    if (!buffer) buffer = append(BufferRecord{Memory::pageable, range.start, range.bytes});
    return buffer;
  }
  HeapBlock& block = found->second;
  if (!block.buffer) {
    block.buffer = append(BufferRecord{Memory::pageable, found->first, block.bytes, block.stack,
                                       text_id(block.call)});
  }
  return block.buffer;
}

BufferId follow_heap_block(Address address) {
  if (heap_block_at(address).bytes == 0) return 0;
  const BufferId buffer = pageable_buffer({address, 1});
  Heap& heap = singleton<Heap>();
  const std::lock_guard lock(heap.mutex);
  if (const auto found = heap.find(address); found != heap.blocks.end()) {
    found->second.in_graph = true;
  }
  return buffer;
}

void mark_gone(BufferId buffer, StackId stack) {
  Heap& heap = singleton<Heap>();
  const std::lock_guard lock(heap.mutex);
  if (heap.gone.insert(buffer).second) append(FreedRecord{buffer, stack});
}

bool has_gone(BufferId buffer) {
  Heap& heap = singleton<Heap>();
  const std::lock_guard lock(heap.mutex);
  return heap.gone.count(buffer) != 0;
}

void record_transfer(const Actor& actor, const hip_cpu::Operation& operation) {
  using Kind = hip_cpu::OperationKind;
  if (operation.kind == Kind::copy) return record_copy(actor, operation);
  if (operation.kind == Kind::marker) return;
  AccessType use = AccessType::write;
  if (operation.kind == Kind::allocate) use = AccessType::allocate;
  if (operation.kind == Kind::free) use = AccessType::free;
  for (std::size_t row = 0; row < operation.destination.rows; ++row) {
    record_access(actor, row_of(operation.destination, row), use, 0);
  }
  if (use == AccessType::free) end_allocation(extent_of(operation.destination));
}

}  // namespace hip_check
