// HIP calls made at the wrong time, errors that nobody fetched, and deadlocks.
#include <algorithm>
#include <map>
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

// What the program did after a refused launch, or after a capture's first error.
struct Failure {
  const CallRecord* call;
  bool fetched = false;
  bool launched_again = false;  // a kernel was launched before the error was fetched
};

std::vector<Failure> follow_failures(const Log& log) {
  std::vector<Failure> failures;
  std::map<ThreadId, std::vector<std::size_t>> open;
  for (const CallRecord& call : log.calls) {
    std::vector<std::size_t>& pending = open[call.thread];
    if (call.what == CallEvent::launch_failed || call.what == CallEvent::capture_broken) {
      pending.push_back(failures.size());
      failures.push_back({&call});
    } else if (call.what == CallEvent::error_fetched) {
      for (const std::size_t i : pending) failures[i].fetched = true;
      pending.clear();
    } else if (call.what == CallEvent::launched_after_error) {
      for (auto i = pending.rbegin(); i != pending.rend() && !failures[*i].launched_again; ++i) {
        failures[*i].launched_again = true;
      }
    }
  }
  return failures;
}

void find_failures(const Run& run, std::vector<Finding>& findings) {
  std::set<StackId> seen;
  for (const Failure& failure : follow_failures(run.log)) {
    const CallRecord& call = *failure.call;
    const std::string& text = run.log.texts.at(call.text);
    if (call.what == CallEvent::launch_failed) {
      if (failure.fetched || !seen.insert(call.stack).second) continue;
      findings.push_back(
          make_finding("unchecked-launch", run.where(call.stack),
                       "this launch failed (" + text + "), and its error was never checked"));
    } else if (seen.insert(call.related ? call.related : call.stack).second) {
      const bool handled = failure.fetched && !failure.launched_again && run.exited_cleanly;
      findings.push_back(make_finding(
          handled ? "handled-capture-error" : "forbidden-in-capture", run.where(call.stack),
          "the capture fails at " + text + ": " + run.log.texts.at(call.reason)));
      if (const Location began = run.where(call.related)) {
        findings.back().notes.push_back({began, "the capture began here"});
      }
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
  find_failures(run, findings);
  find_deadlock(run, findings);
}

}  // namespace hip_check
