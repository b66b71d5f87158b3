#include "failures.hpp"

#include <utility>

#include "current_call.hpp"

namespace hip_check {
namespace {

// One host thread's.
struct Failures {
  FailureRecord explanation;
  std::uint32_t latest = 0;
  hipError_t latest_status = hipSuccess;
  bool is_last_call = false;  // the thread has made no HIP call since
  bool unfetched = false;
  bool droppable = false;  // the status that the thread last got from HIP is that of `latest`
};
thread_local Failures failures;

FailureKind kind_of(FailureKind explained, hipError_t status) {
  if (explained != FailureKind::other) return explained;
  if (status == hipErrorStreamCaptureInvalidated) return FailureKind::consequence;
  if (call.is("hipLaunchKernel")) return FailureKind::launch;
  const bool redundant =
      status == hipErrorPeerAccessAlreadyEnabled || status == hipErrorPeerAccessNotEnabled;
  return redundant ? FailureKind::redundant : FailureKind::other;
}

void log_failure(FailureRecord record, hipError_t status) {
  record.kind = kind_of(record.kind, status);
  record.thread = this_actor().thread;
  record.call = text_id(call.name);
  record.error = text_id(hip_cpu::name_of(status));
  if (!record.reason) record.reason = text_id(hip_cpu::meaning_of(status));
  record.stack = call.stack();
  failures.latest = append(record);
  failures.latest_status = status;
  failures.is_last_call = failures.unfetched = failures.droppable = true;
}

}  // namespace

void explain_failure(const FailureRecord& explanation) { failures.explanation = explanation; }

void pass_status(hipError_t status) {
  const FailureRecord explanation = std::exchange(failures.explanation, {});
  const bool follows_failure = std::exchange(failures.is_last_call, false);
  if (status == hipSuccess) {
    if (failures.unfetched && call.is("hipLaunchKernel")) {
      log_about(CallEvent::launched_after_error, failures.latest, 0);
    }
  } else if (call.is("hipGetLastError") || call.is("hipPeekAtLastError")) {
    failures.droppable = false;
    if (!std::exchange(failures.unfetched, false)) return;
    log_about(follows_failure ? CallEvent::error_fetched_at_once : CallEvent::error_fetched,
              failures.latest, 0);
  } else if (status != hipErrorNotReady) {
    log_failure(explanation, status);
  }
}

// The rewriter calls this where a statement discards a status, which may have come through
// functions of the user's.
extern "C" void hip_check_dropped_status(int status) {
  if (!failures.droppable || status != failures.latest_status) return;
  log_about(CallEvent::status_dropped, failures.latest, stack_of(HIP_CHECK_CALLER));
}

}  // namespace hip_check
