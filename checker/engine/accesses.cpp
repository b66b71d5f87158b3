#include "accesses.hpp"

#include "log.hpp"

namespace hip_check {
namespace {

bool acquires(int order) { return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE; }
bool releases(int order) { return order >= __ATOMIC_RELEASE; }

bool was_loaded(const Actor& actor, Address flag) {
  return std::find(actor.loaded_flags.begin(), actor.loaded_flags.end(), flag) !=
         actor.loaded_flags.end();
}

}  // namespace

void host_access(Range range, AccessType use, const Caller& caller, Form form) {
  // The runtime's own threads run instrumented code too, such as a kernel argument's destructor.
  if (!running_actor && !is_watched(range.start)) return;
  Actor& actor = this_actor();
  if (actor.role == Role::kernel) return;  // between a kernel's threads
  if (use == AccessType::write) Activity::count(actor.activity.writes);
  const StackId site = stack_of(caller);
  if (use == AccessType::read && range.bytes <= 8) note_read(actor, range.start, caller);
  const AccessResult result = record_access(actor, range, use, site);
  if (reads_garbage(use, form, result.unwritten_bytes, range.bytes)) {
    report({Violation::unwritten_read,
            actor.access(use, site),
            {},
            result.unwritten_in,
            0,
            0,
            range.bytes - result.unwritten_bytes});
  }
}

void before_flag_store(Address flag, int order) {
  Actor* actor = running_actor;
  if (!actor) return;
  if (!releases(order) && !actor->fenced) {
    if (running_kernel) running_kernel->store_flag(false);
    return;
  }
  if (running_kernel && releases(order)) running_kernel->races().pass_fence();
  // Every thread of a kernel may update one counter in device memory. If each such release began a
  // new epoch, no two elements of the kernel's output would share a history.
  const bool advance = !running_kernel || is_shared_with_host(label_at(flag).memory);
  release(*actor, flag, advance);
  if (running_kernel) running_kernel->store_flag(advance);
}

void after_flag_load(Address flag, int order) {
  Actor* actor = running_actor;
  if (!actor) return;
  if (running_kernel) running_kernel->races().read_flag();
  if (acquires(order)) acquire(*actor, flag);
  if (!was_loaded(*actor, flag)) {
    actor->loaded_flags[actor->next_loaded_flag++ % actor->loaded_flags.size()] = flag;
  }
}

void on_fence(int order) {
  Actor* actor = running_actor;
  if (!actor) return;
  if (releases(order)) {
    actor->fenced = true;
    if (running_kernel) running_kernel->races().pass_fence();
  }
  if (!acquires(order)) return;
  for (const Address flag : actor->loaded_flags) {
    if (flag) acquire(*actor, flag);
  }
}

void note_poll(Address flag, Caller caller, Polled polled) {
  Actor* actor = running_actor;
  if (actor && was_loaded(*actor, flag)) note_flag_read(*actor, flag, caller, polled);
}

void note_flag_change() {
  if (running_actor) Activity::count(running_actor->activity.writes);
}

Blocked::Blocked(const char* call, StackId site) {
  Activity& activity = this_actor().activity;
  activity.site = site;
  activity.waits_for = 0;
  activity.blocked_in = call;
}

Blocked::~Blocked() {
  Activity& activity = this_actor().activity;
  activity.blocked_in = nullptr;
  Activity::count(activity.writes);
}

}  // namespace hip_check
