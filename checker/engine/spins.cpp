#include "spins.hpp"

#include <chrono>
#include <thread>
#include <unordered_map>
#include <vector>

namespace hip_check {
namespace {

// Primes, so that the looks do not always fall on the same read of a loop.
constexpr std::ptrdiff_t short_pause = 31;
constexpr std::ptrdiff_t kernel_pause = 4093;
constexpr std::size_t max_words = 1 << 20;

// A thread's state at one read.
struct Snapshot {
  std::vector<std::uint32_t> stack;
  std::uint32_t uses_of_time = 0;
};

struct Looks {
  // All of this is about the time since that write.
  const Actor* actor = nullptr;
  std::uint64_t writes = 0;
  std::unordered_map<std::uint64_t, Snapshot> snapshots;
  std::size_t words = 0;
  std::uint64_t counting_rounds = 0;
};

Looks& looks_of_this_thread() {
  static thread_local auto* const looks = new Looks;
  return *looks;
}

// Compares the thread's state with that at the last look at the same read, and keeps the new one.
bool is_waiting(Looks& looks, Address address, Caller caller, Range frames, Polled polled) {
  const auto* stack = reinterpret_cast<const std::uint32_t*>(frames.start);
  const std::size_t words = frames.bytes / sizeof *stack;
  Snapshot& last = looks.snapshots[hash_of(address, caller.return_address, frames.start, words)];
  const bool is_first = last.stack.empty();
  std::size_t changes = 0;
  for (std::size_t i = 0; i < last.stack.size(); ++i) changes += last.stack[i] != stack[i];
  const bool watches_time = last.uses_of_time != uses_of_time;
  last.stack.assign(stack, stack + words);
  last.uses_of_time = uses_of_time;

  if (is_first) return false;
  if (watches_time) return polled != Polled::plain;
  if (changes == 0) return true;
  if (changes > 1 || polled == Polled::plain) return false;
  // Volatile device memory is also read just to keep a loop from being optimized away.
  looks.counting_rounds += std::max<std::size_t>(short_pause, words);
  if (looks.counting_rounds < (polled == Polled::signal ? 1U << 26 : 1U << 30)) return false;
  // From here on it crawls, so that the verdict does not hang on how soon it would give up.
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return true;
}

}  // namespace

void look_for_spin(Actor& actor, Address address, const Caller& caller, Polled polled) {
  Looks& looks = looks_of_this_thread();
  Activity& activity = actor.activity;
  const Range frames = user_frames_of(caller);
  const auto words = static_cast<std::ptrdiff_t>(frames.bytes / 4);
  const bool has_written = looks.actor != &actor || looks.writes != activity.writes;
  if (has_written || looks.words > std::max<std::size_t>(max_words, 4 * words)) {
    if (!looks.snapshots.empty()) looks.snapshots = decltype(looks.snapshots)();
    looks.words = 0;
  }
  if (has_written) looks.counting_rounds = 0;
  const std::size_t known = looks.snapshots.size();
  std::ptrdiff_t pause = 0;
  if (!has_written && is_waiting(looks, address, caller, frames, polled)) {
    activity.site = stack_of(caller);
    activity.polled = address;
    Activity::count(activity.polls);
  } else {
    const bool is_quick = actor.role == Role::kernel && polled == Polled::plain;
    pause = std::max(is_quick ? kernel_pause : short_pause, words | 1);
    Activity::count(activity.writes);
  }
  if (looks.snapshots.size() != known) looks.words += words + 32;  // with the map's own share
  looks.actor = &actor;
  looks.writes = activity.writes;
  (polled == Polled::plain ? activity.reads_until_look : activity.flag_reads_until_look) = pause;
}

void note_flag_read(Actor& actor, Address flag, Caller caller, Polled polled) {
  // A loop that reads a flag is judged by that read alone.
  actor.activity.reads_until_look = kernel_pause;
  if (--actor.activity.flag_reads_until_look <= 0) look_for_spin(actor, flag, caller, polled);
}

}  // namespace hip_check
