// HIP calls made at the wrong time or on the wrong device, and deadlocks.
#include <algorithm>
#include <set>

#include "analysis.hpp"

namespace hip_check {
namespace {

void find_refused_calls(const Run& run, std::vector<Finding>& findings) {
  for (const ViolationRecord& violation : run.log.violations) {
    const std::string& call = run.log.texts.at(violation.call);
    const Location place = run.where(violation.access);
    if (violation.what == Violation::elapsed_unrecorded) {
      findings.push_back(make_finding("elapsed-unrecorded", place,
                                      call + " is given an event that was never recorded"));
    } else if (violation.what == Violation::elapsed_unfinished) {
      findings.push_back(make_finding("elapsed-unfinished", place,
                                      call + " is given an event that nothing has waited for"));
    } else if (violation.what == Violation::call_in_callback) {
      findings.push_back(make_finding("hip-call-in-callback", place,
                                      "a callback calls " + call + ", but may not call HIP"));
      run.note_queued(findings.back(), violation.access);
    }
  }
}

Finding describe_missing_peer_access(const Run& run, const ViolationRecord& violation) {
  const Access& access = violation.access;
  const std::string own = std::to_string(run.log.operations.at(access.operation).device);
  const std::string other = std::to_string(run.log.buffers.at(violation.buffer).device);
  Finding finding =
      make_finding("no-peer-access", run.queued_at(access),
                   run.name_of(access) + " runs on device " + own + " and " + verb_of(access.use) +
                       " memory of device " + other + ", without peer access");
  finding.fix = "call hipSetDevice(" + own + ") before allocating, or hipDeviceEnablePeerAccess(" +
                other + ", 0) on device " + own + ", or copy the data with hipMemcpyPeer";
  run.note_access(finding, access);
  run.note_queued(finding, access);
  run.note_buffer(finding, violation.buffer);
  return finding;
}

void find_missing_peer_access(const Run& run, std::vector<Finding>& findings) {
  std::vector<const ViolationRecord*> found;
  for (const ViolationRecord& violation : run.log.violations) {
    if (violation.what == Violation::no_peer_access) found.push_back(&violation);
  }
  // In queue order, so that the same instance of a mistake is reported in every run.
  std::stable_sort(found.begin(), found.end(), [](const auto* a, const auto* b) {
    return a->access.operation < b->access.operation;
  });
  std::set<std::pair<StackId, StackId>> launches_and_allocations;
  for (const ViolationRecord* violation : found) {
    const StackId allocation = run.log.buffers.at(violation->buffer).stack;
    if (launches_and_allocations.emplace(violation->access.origin, allocation).second) {
      findings.push_back(describe_missing_peer_access(run, *violation));
    }
  }
}

void find_calls_that_cuda_refuses(const Run& run, std::vector<Finding>& findings) {
  std::set<StackId> seen;
  for (const CallRecord& call : run.log.calls) {
    const std::string& reason = run.log.texts.at(call.reason);
    if (call.what == CallEvent::tolerated_free && seen.insert(call.stack).second) {
      findings.push_back(make_finding("hipfree-of-pinned", run.where(call.stack), reason));
      run.note_buffer(findings.back(), call.subject);
    } else if (call.what == CallEvent::tolerated_in_capture && seen.insert(call.stack).second) {
      findings.push_back(
          make_finding("event-wait-in-capture", run.where(call.stack),
                       "ROCm accepts this " + run.log.texts.at(call.text) + ", but " + reason));
      findings.back().notes.push_back({run.where(call.related), "the capture began here"});
    }
  }
}

std::string describe_blocked(const Run& run, const DeadlockRecord& actor) {
  const std::string who = run.name_of(actor.access);
  if (actor.call == 0) {
    return who + " polls " + (actor.buffer ? "a flag that nothing sets" : "endlessly");
  }
  std::string text = who + " is blocked in " + run.log.texts.at(actor.call);
  if (actor.waits_for != 0) text += ", waiting for " + run.stream_of(actor.waits_for);
  return text;
}

void find_deadlock(const Run& run, std::vector<Finding>& findings) {
  const std::vector<DeadlockRecord>& actors = run.log.deadlock;
  if (actors.empty()) return;
  Finding finding =
      make_finding("deadlock", run.where(actors[0].access),
                   "no thread or stream can make progress: " + describe_blocked(run, actors[0]));
  for (const DeadlockRecord& actor : actors) {
    if (&actor != &actors[0])
      finding.notes.push_back({run.where(actor.access), describe_blocked(run, actor)});
    run.note_queued(finding, actor.access);
    run.note_buffer(finding, actor.buffer);
  }
  std::set<std::uint32_t> streams;
  for (OperationId id = 1; id <= run.log.last_operation(); ++id) {
    const LoggedOperation& operation = run.log.operations[id];
    if (operation.start_ns >= 0 || !does_work(operation.work)) continue;
    if (!streams.insert(operation.stream).second) continue;
    finding.notes.push_back({run.where(operation.stack),
                             run.name_of(id) + " on " + run.stream_of(id) + " waits for its turn"});
    run.note_stream(finding, id);
  }
  findings.push_back(finding);
}

}  // namespace

void find_call_mistakes(const Run& run, std::vector<Finding>& findings) {
  find_refused_calls(run, findings);
  find_missing_peer_access(run, findings);
  find_calls_that_cuda_refuses(run, findings);
  find_deadlock(run, findings);
}

}  // namespace hip_check
