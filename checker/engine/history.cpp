#include "history.hpp"

#include <array>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "buffers.hpp"
#include "log.hpp"

namespace hip_check {
namespace {

constexpr std::size_t max_histories = 4'000'000;

struct Entry {
  Epoch epoch;
  Access access;
};

// Either a label with the accesses that can still race, or a word whose four bytes differ.
struct History {
  Label label;
  std::vector<Entry> entries;
  bool split = false;
  std::array<State, 4> parts{};

  std::uint64_t hash() const {
    if (split) return hash_of(parts[0], parts[1], parts[2], parts[3], 1);
    std::uint64_t hash =
        hash_of(label.buffer, label.memory, label.zone, label.unwritten_in, label.spoilt_by);
    for (const auto& [epoch, access] : entries) {
      hash = hash_of(hash, epoch.slot, epoch.tick, access.use, access.site);
    }
    return hash;
  }
};

class Histories {
 public:
  Histories() { intern({}); }

  // Passes a copy of each history among the masked bytes to `edit`, and returns the new state.
  template <typename Edit>
  State edit(State state, ByteMask mask, Edit edit) {
    const std::lock_guard lock(mutex_);
    const std::array<State, 4> before = parts_of(state);
    History word{{}, {}, true, before};
    for (unsigned i = 0; i < 4; ++i) {
      if (!(mask >> i & 1)) continue;
      if (i > 0 && (mask >> (i - 1) & 1) && before[i] == before[i - 1]) {
        word.parts[i] = word.parts[i - 1];
        continue;
      }
      History history = all_[before[i]];
      edit(history, common_past_);
      word.parts[i] = intern(std::move(history));
    }
    const bool alike = std::equal(word.parts.begin() + 1, word.parts.end(), word.parts.begin());
    return alike ? word.parts[0] : intern(std::move(word));
  }

  Label label(State state, unsigned byte) {
    const std::lock_guard lock(mutex_);
    return all_[parts_of(state)[byte]].label;
  }

  void set_common_past(const VectorClock& past) {
    const std::lock_guard lock(mutex_);
    common_past_ = past;
  }

 private:
  std::array<State, 4> parts_of(State state) const {
    return all_[state].split ? all_[state].parts : std::array{state, state, state, state};
  }

  State intern(History history) {
    const auto [entry, is_new] = states_.try_emplace(history.hash(), all_.size());
    if (is_new) {
      if (all_.size() == max_histories) {
        stop_at_limit("its memory is used in more than 4,000,000 different patterns");
      }
      history.entries.shrink_to_fit();
      all_.push_back(std::move(history));
    }
    return entry->second;
  }

  std::mutex mutex_;
  std::deque<History> all_;
  std::unordered_map<std::uint64_t, State> states_;
  VectorClock common_past_;
};

bool is_host_side(Role role) { return role == Role::host || role == Role::callback; }

bool conflict(const Access& a, const Access& b) {
  // Races between host threads are ThreadSanitizer's business.
  if (a.role == Role::host && b.role == Role::host) return false;
  return (is_write(a.use) || is_write(b.use)) && !(is_atomic(a.use) && is_atomic(b.use));
}

bool same_instruction(const Access& a, const Access& b) {
  return a.use == b.use && a.origin == b.origin && (a.origin != 0 || a.site == b.site);
}

// Reports an access that this memory does not allow in any order.
bool report_if_forbidden(const Label& label, ViolationRecord violation) {
  const bool on_device = label.memory == Memory::device || label.memory == Memory::variable ||
                         label.memory == Memory::device_heap;
  if (label.zone == Zone::guard) {
    violation.what = Violation::out_of_bounds;
  } else if (label.zone == Zone::freed) {
    violation.what = Violation::use_after_free;
  } else if (on_device && is_host_side(violation.access.role) &&
             violation.access.use != AccessType::free) {
    violation.what = Violation::host_uses_device;
  } else {
    return false;
  }
  report(violation);
  return true;
}

// Reports the data races between a new access and a history, and adds the access to it. An older
// entry is dropped only if every later race with it would also be found, and reported at the same
// lines, without it. So the findings do not depend on which of two racing operations ran first.
void add_access(History& history, const VectorClock& common_past, const Actor& actor,
                ViolationRecord violation) {
  const Access& access = violation.access;
  if (is_out_of_reach(actor, history.label.buffer)) {
    report({Violation::no_peer_access, access, {}, history.label.buffer});
  }
  const bool supersedes_earlier = access.use == AccessType::write && access.origin != 0 &&
                                  access.role != Role::mpi_request &&
                                  access.operation == oldest_unfinished();
  const auto is_redundant = [&](const Entry& entry) {
    if (actor.clock.happens_after(entry.epoch)) {
      return supersedes_earlier || same_instruction(entry.access, access) ||
             common_past.happens_after(entry.epoch);
    }
    if (conflict(entry.access, access)) {
      violation.what = actor.clock.happens_after_incidentally(entry.epoch)
                           ? Violation::race_hidden_by_pageable
                           : Violation::race;
      violation.other = entry.access;
      report(violation);
    }
    return false;
  };
  auto& entries = history.entries;
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_redundant), entries.end());
  entries.push_back({actor.now, access});
}

// Follows what was computed from unwritten memory, so that hip-check can tell if it is ever used.
void follow_garbage(Label& label, const Actor& actor, const Access& access) {
  const bool is_operation = actor.role == Role::kernel || actor.role == Role::transfer;
  if (access.use == AccessType::allocate || access.use == AccessType::free) return;
  if (access.use != AccessType::write && label.spoilt_by) {
    Access writer;
    writer.origin = label.spoilt_by;
    report({Violation::spoilt_read, access, writer});
    actor.spoilt = is_operation;
  }
  if (!is_write(access.use)) return;
  const bool updates_garbage = access.use == AccessType::atomic_write && label.unwritten_in;
  label.spoilt_by = is_operation && (actor.spoilt || updates_garbage) ? actor.origin : 0;
  label.unwritten_in = 0;
  if (label.spoilt_by) report({Violation::spoilt_write, access, {}});
}

// The cached result of applying one access to one state.
struct Transition {
  std::uint64_t epoch;
  std::uint64_t state_and_site;
  std::uint16_t use_and_mask;
  bool all_pageable;
  bool in_host_memory;
  bool forbidden;
  ByteMask unwritten;
  BufferId unwritten_in;
  State next;
};
constexpr unsigned cache_bits = 10;
thread_local Transition transition_cache[1 << cache_bits];

[[gnu::noinline]] void compute_transition(Transition& transition, const Actor& actor,
                                          const Access& access, State state, ByteMask mask,
                                          Address address) {
  Histories& histories = singleton<Histories>();
  transition.all_pageable = true;
  transition.in_host_memory = false;
  transition.forbidden = false;
  transition.unwritten = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    if (!(mask >> byte & 1)) continue;
    const Label label = histories.label(state, byte);
    if (label.memory != Memory::pageable) transition.all_pageable = false;
    if (is_shared_with_host(label.memory)) transition.in_host_memory = true;
    if (label.unwritten_in) {
      transition.unwritten |= 1 << byte;
      transition.unwritten_in = label.unwritten_in;
    }
  }
  transition.next =
      histories.edit(state, mask, [&](History& history, const VectorClock& common_past) {
        if (history.label.buffer == 0) return;
        const ViolationRecord violation{Violation::race,      access, {},
                                        history.label.buffer, 0,      address};
        if (report_if_forbidden(history.label, violation)) {
          transition.forbidden = true;
          return;
        }
        add_access(history, common_past, actor, violation);
        follow_garbage(history.label, actor, access);
      });
}

[[gnu::always_inline]] inline const Transition& find_transition(const Actor& actor, AccessType use,
                                                                StackId site, State state,
                                                                ByteMask mask, Address address) {
  const std::uint64_t epoch = std::uint64_t{actor.now.slot} << 32 | actor.now.tick;
  const std::uint64_t state_and_site = std::uint64_t{state} << 32 | site;
  const std::uint16_t use_and_mask = actor.spoilt << 8 | static_cast<unsigned>(use) << 4 | mask;
  const std::uint64_t hash = (state_and_site + (use_and_mask << 20)) * 0x9e3779b97f4a7c15;
  Transition& transition = transition_cache[hash >> (64 - cache_bits)];
  if (transition.epoch != epoch || transition.state_and_site != state_and_site ||
      transition.use_and_mask != use_and_mask) {
    compute_transition(transition, actor, actor.access(use, site), state, mask, address);
    transition.epoch = epoch;
    transition.state_and_site = state_and_site;
    transition.use_and_mask = use_and_mask;
  }
  return transition;
}

void add_run(std::vector<UnwrittenRun>& runs, Range range, BufferId buffer) {
  if (!runs.empty() && runs.back().range.end() == range.start && runs.back().buffer == buffer) {
    runs.back().range.bytes += range.bytes;
  } else {
    runs.push_back({range, buffer});
  }
}

// `range` is part of a word, or whole words that are all alike. `mask` marks their unwritten bytes.
[[gnu::noinline]] void add_runs(std::vector<UnwrittenRun>& runs, Range range, ByteMask mask,
                                BufferId buffer) {
  if (mask == whole_word) return add_run(runs, range, buffer);
  for (Address at = range.start; at < range.end(); ++at) {
    if (mask >> at % 4 & 1) add_run(runs, {at, 1}, buffer);
  }
}

template <typename Edit>
void edit_memory(Range range, Pages pages, Edit edit) {
  State last_state = 0;
  State last_result = 0;
  ByteMask last_mask = 0;
  update_shadow(range, pages, [&](State state, ByteMask mask, Address, std::size_t) {
    if (state != last_state || mask != last_mask) {
      last_result = singleton<Histories>().edit(state, mask,
                                                [&](History& h, const VectorClock&) { edit(h); });
      last_state = state;
      last_mask = mask;
    }
    return last_result;
  });
}

}  // namespace

AccessResult record_access(const Actor& actor, Range range, AccessType use, StackId site,
                           std::vector<UnwrittenRun>* unwritten) {
  AccessResult result;
  const auto change = [&](State state, ByteMask mask, Address address, std::size_t bytes)
      __attribute__((always_inline)) {
    const Transition& transition = find_transition(actor, use, site, state, mask, address);
    result.all_pageable &= transition.all_pageable;
    result.in_host_memory |= transition.in_host_memory;
    result.forbidden |= transition.forbidden;
    if (transition.unwritten) {
      result.unwritten_bytes += (bytes + 3) / 4 * __builtin_popcount(transition.unwritten);
      result.unwritten_in = transition.unwritten_in;
      if (unwritten) {
        add_runs(*unwritten, {address, bytes}, transition.unwritten, transition.unwritten_in);
      }
    }
    return transition.next;
  };
  update_shadow(range, Pages::watched, change);
  return result;
}

void reset_memory(Range range, Label label) {
  const State fresh = singleton<Histories>().edit(
      0, whole_word, [&](History& h, const VectorClock&) { h.label = label; });
  const auto change = [&](State state, ByteMask mask, Address, std::size_t) {
    if (mask == whole_word) return fresh;
    return singleton<Histories>().edit(state, mask, [&](History& h, const VectorClock&) {
      h = {label, {}};
    });
  };
  update_shadow(range, label.buffer ? Pages::all : Pages::watched, change);
}

void relabel_memory(Range range, BufferId buffer, Memory memory) {
  edit_memory(range, Pages::all, [&](History& history) {
    history.label.buffer = buffer;
    history.label.memory = memory;
  });
}

void watch_if_unwatched(Range range, BufferId pageable_buffer) {
  edit_memory(range, Pages::all, [&](History& history) {
    if (history.label.buffer == 0) history.label.buffer = pageable_buffer;
  });
}

void mark_unwritten(Range range, BufferId unwritten_in) {
  edit_memory(range, Pages::watched, [&](History& history) {
    if (history.label.buffer != 0) history.label.unwritten_in = unwritten_in;
  });
}

Label label_at(Address address) {
  Label label;
  update_shadow({address, 1}, Pages::watched, [&](State state, ByteMask, Address, std::size_t) {
    label = singleton<Histories>().label(state, address % 4);
    return state;
  });
  return label;
}

void set_common_past(const VectorClock& past) { singleton<Histories>().set_common_past(past); }

}  // namespace hip_check
