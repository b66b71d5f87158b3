#include "locals.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "buffers.hpp"
#include "log.hpp"
#include "stacks.hpp"

namespace hip_check {
namespace {

// A running function, known by where it will return to.
struct Owner {
  Frame caller;
  StackId call_site;
  std::set<std::pair<Address, std::size_t>> locals;
  std::vector<BufferId> in_graphs;
};

// Never destroyed, because static destructors may still call HIP.
std::vector<Owner>& owners_on_this_thread() {
  static thread_local auto* const owners = new std::vector<Owner>;
  return *owners;
}

// What graphs copy, apart from the heap.
std::multimap<Address, BufferId>& followed_on_this_thread() {
  static thread_local auto* const followed = new std::multimap<Address, BufferId>;
  return *followed;
}

// The function that the range is a local variable of; null if there is none.
Owner* owner_of(Range range) {
  if (range.start < address_of(__builtin_frame_address(0))) return nullptr;
  const std::vector<Frame> frames = current_frames();
  const auto caller = std::find_if(frames.begin(), frames.end(),
                                   [&](const Frame& frame) { return frame.bottom > range.start; });
  // main has no caller among the user's frames, and its locals last to the end.
  if (caller == frames.begin() || caller == frames.end()) return nullptr;
  std::vector<Owner>& owners = owners_on_this_thread();
  const auto owner = std::find_if(owners.begin(), owners.end(),
                                  [&](const Owner& each) { return each.caller == *caller; });
  if (owner != owners.end()) return &*owner;
  return &owners.emplace_back(Owner{*caller, stack_through({caller, frames.end()}), {}, {}});
}

}  // namespace

void remember_if_local(Range range) {
  if (Owner* owner = owner_of(range)) owner->locals.emplace(range.start, range.bytes);
}

BufferId follow_local(Range range) {
  const BufferId buffer = append(BufferRecord{Memory::pageable, range.start, range.bytes});
  followed_on_this_thread().emplace(range.start, buffer);
  if (Owner* owner = owner_of(range)) owner->in_graphs.push_back(buffer);
  return buffer;
}

extern "C" void hip_check_end_of_scope(const volatile void* variable, std::size_t bytes) {
  const Address start = address_of(const_cast<const void*>(variable));
  // A static variable outlives its block.
  if (start < address_of(__builtin_frame_address(0))) return;
  auto& followed = followed_on_this_thread();
  const auto first = followed.lower_bound(start), last = followed.lower_bound(start + bytes);
  for (auto each = first; each != last; ++each) mark_gone(each->second, stack_of(HIP_CHECK_CALLER));
  followed.erase(first, last);
}

void free_returned_locals() {
  std::vector<Owner>& owners = owners_on_this_thread();
  if (owners.empty()) return;
  const std::vector<Frame> frames = current_frames();
  for (auto owner = owners.begin(); owner != owners.end();) {
    if (std::find(frames.begin(), frames.end(), owner->caller) != frames.end()) {
      ++owner;
      continue;
    }
    append(CallRecord{CallEvent::returned, this_actor().thread, 0, owner->call_site, 0});
    for (const auto& [start, bytes] : owner->locals) {
      record_access(this_actor(), {start, bytes}, AccessType::free, owner->call_site);
    }
    for (const BufferId buffer : owner->in_graphs) mark_gone(buffer, owner->call_site);
    owner = owners.erase(owner);
  }
}

}  // namespace hip_check
