// Stand-ins for the functions that read a clock. They log whether the host had waited for its work.
#include <sys/time.h>

#include <chrono>
#include <ctime>

#include "accesses.hpp"
#include "current_call.hpp"
#include "mpi_requests.hpp"

namespace hip_check {
namespace {

// The calls that have read the clock since the thread last queued work.
struct Readers {
  OperationId work;
  std::array<StackId, 16> stacks;
  std::array<bool, 16> polls;
  std::size_t count;
};
thread_local Readers readers;

}  // namespace

void note_clock_reading(Caller caller) {
  ++uses_of_time;
  if (!running_actor || running_actor->role != Role::host) return;
  if (readers.work != call.latest_work) readers = {call.latest_work, {}, {}, 0};
  const StackId stack = stack_of(caller);
  for (std::size_t i = 0; i < readers.count; ++i) {
    if (readers.stacks[i] != stack) continue;
    if (!readers.polls[i]) log_about(CallEvent::clock_polled, 0, stack);
    readers.polls[i] = true;
    return;
  }
  if (readers.count == readers.stacks.size()) return;
  call.clock_reader = stack;
  readers.stacks[readers.count++] = stack;
  const bool early = !has_heard_from(*running_actor, call.latest_work);
  log_about(early ? CallEvent::clock_read_early : CallEvent::clock_read, call.latest_work, stack);
}

// The first two are std::chrono's now(), whose result is passed as a plain integer.
extern "C" {

std::int64_t HOOK(_ZNSt6chrono3_V212steady_clock3nowEv)() {
  note_clock_reading(HIP_CHECK_CALLER);
  return std::chrono::steady_clock::now().time_since_epoch().count();
}
std::int64_t HOOK(_ZNSt6chrono3_V212system_clock3nowEv)() {
  note_clock_reading(HIP_CHECK_CALLER);
  return std::chrono::system_clock::now().time_since_epoch().count();
}
int HOOK(clock_gettime)(clockid_t clock, timespec* time) {
  note_clock_reading(HIP_CHECK_CALLER);
  return clock_gettime(clock, time);
}
int HOOK(timespec_get)(timespec* time, int base) {
  note_clock_reading(HIP_CHECK_CALLER);
  return timespec_get(time, base);
}
int HOOK(gettimeofday)(timeval* time, void* zone) {
  note_clock_reading(HIP_CHECK_CALLER);
  return gettimeofday(time, zone);
}
std::clock_t HOOK(clock)() {
  note_clock_reading(HIP_CHECK_CALLER);
  return std::clock();
}
double HOOK(omp_get_wtime)() {
  note_clock_reading(HIP_CHECK_CALLER);
  return static_cast<double>(now_ns()) / 1e9;
}

}  // extern "C"
}  // namespace hip_check
