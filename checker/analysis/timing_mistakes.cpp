// Timers that do not measure the device's work: events around none, and host clocks with no wait.
#include <algorithm>
#include <map>
#include <set>

#include "analysis.hpp"
#include "support/files.hpp"

namespace hip_check {
namespace {

// Whether the source has nothing between two calls but blank lines, comments and the head of a
// loop.
bool are_adjacent(const UserFrames& first, const UserFrames& second) {
  const auto [a, b] = std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend());
  if (a == first.rend() || b == second.rend() || a->file != b->file) return false;
  if (a->line > b->line || !std::filesystem::is_regular_file(a->file)) return false;
  const std::vector<std::string> lines = support::read_lines(a->file);
  if (static_cast<std::size_t>(b->line) > lines.size()) return false;
  return std::all_of(&lines[a->line], &lines[b->line - 1], [](const std::string& line) {
    const std::size_t start = line.find_first_not_of(" \t\r");
    if (start == std::string::npos || line.compare(start, 2, "//") == 0) return true;
    return line.compare(start, 3, "for") == 0 && std::count(line.begin(), line.end(), ';') <= 2 &&
           line[line.find_last_not_of(" \t\r")] != ';';
  });
}

// ---- Events

// The host queued no work between the two records, but did something else.
bool times_the_host(const Run& run, const CallRecord& call) {
  const OperationId start = call.earlier, stop = call.subject;
  if (stop <= start) return false;
  const std::vector<LoggedOperation>& operations = run.log.operations;
  for (OperationId id = start; id <= stop; ++id) {
    if (does_work(operations.at(id).work)) return false;
  }
  return !are_adjacent(run.frames.at(operations[start].stack),
                       run.frames.at(operations.at(stop).stack));
}

// A line that times work in some rounds of a loop and nothing in others is no mistake.
void find_empty_intervals(const Run& run, std::vector<Finding>& findings) {
  std::set<StackId> excluded;
  for (const CallRecord& call : run.log.calls) {
    if (call.what == CallEvent::timed_work) excluded.insert(call.stack);
  }
  for (const CallRecord& call : run.log.calls) {
    if (call.what != CallEvent::timed_nothing || !excluded.insert(call.stack).second) continue;
    findings.push_back(times_the_host(run, call)
                           ? make_finding("events-time-host", run.where(call.stack),
                                          "only host code lies between these two events")
                           : make_finding("empty-interval", run.where(call.stack),
                                          "no kernel or copy is ordered between these two events"));
    findings.back().notes.push_back(
        {run.where(run.log.operations.at(call.earlier).stack), "the first was recorded here"});
  }
}

// ---- Host clocks

// One thread's. In each, `subject` is the thread's latest work, if there is any.
using Readings = std::vector<const CallRecord*>;

std::map<ThreadId, Readings> readings_by_thread(const Run& run) {
  // A loop that polls until a deadline times nothing, and neither does a wait with a time limit.
  std::set<StackId> polls;
  for (const CallRecord& call : run.log.calls) {
    if (call.what == CallEvent::clock_polled) polls.insert(call.stack);
  }
  std::map<ThreadId, Readings> readings;
  for (const CallRecord& call : run.log.calls) {
    if ((call.what == CallEvent::clock_read || call.what == CallEvent::clock_read_early) &&
        !polls.count(call.stack) &&
        !run.symbols.ends_in_standard_library(run.log.stacks.at(call.stack))) {
      readings[call.thread].push_back(&call);
    }
  }
  return readings;
}

// The index of the first reading after further work than reading `i` knew of.
std::size_t after_more_work(const Readings& readings, std::size_t i) {
  std::size_t next = i + 1;
  while (next < readings.size() && readings[next]->subject == readings[i]->subject) ++next;
  return next;
}

// One start with two ends: reading `i` times the launch on purpose, and the next one the work.
bool has_second_end(const Run& run, const Readings& readings, std::size_t i) {
  const std::size_t next = after_more_work(readings, i);
  if (readings[next - 1]->what != CallEvent::clock_read) return false;
  const std::size_t next_start = next < readings.size() ? 1 : 0;
  if ((next - i - next_start) % 2 == 0) return true;
  const auto is_at_start = [&](std::size_t other) {
    return run.where(readings[other]->stack) == run.where(readings[i - 1]->stack);
  };
  return i + 2 < readings.size() && !is_at_start(i + 1) && is_at_start(i + 2);
}

// Laps, each of which starts where the last one ended: none follows, or it is a download's.
bool ends_a_lap(const Run& run, const Readings& readings, std::size_t i) {
  if (i + 1 == readings.size()) return true;
  const CallRecord& next = *readings[i + 1];
  return next.what == CallEvent::clock_read && next.subject != readings[i]->subject &&
         run.log.operations.at(next.subject).work == Work::download;
}

// The source shows the reading before `i` right above the work that followed it, as a start.
bool follows_a_start(const Run& run, const Readings& readings, std::size_t i) {
  const CallRecord& start = *readings[i - 1];
  for (OperationId id = start.subject + 1; id <= readings[i]->subject; ++id) {
    const LoggedOperation& operation = run.log.operations.at(id);
    if (operation.thread != start.thread || !does_work(operation.work)) continue;
    return are_adjacent(
        run.frames.at(start.stack),
        run.frames.at(operation.graph_launch ? operation.graph_launch : operation.stack));
  }
  return false;
}

// Which readings the program subtracts cannot be seen. So this takes them to come in pairs of a
// start and an end, apart from the three habits above.
void find_early_readings(const Run& run, const Readings& readings, std::set<Location>& seen,
                         std::vector<Finding>& findings) {
  std::size_t start = 0;  // of some pair
  std::set<StackId> on_purpose, looked_up;
  for (std::size_t i = 1; i < readings.size(); ++i) {
    const CallRecord& reading = *readings[i];
    if (reading.what != CallEvent::clock_read_early) continue;
    if (reading.subject == readings[i - 1]->subject) continue;
    if ((i - start) % 2 == 0) {
      // Inside another timer, the pairs are out of step.
      const bool is_nested =
          looked_up.insert(reading.stack).second && follows_a_start(run, readings, i);
      if (!is_nested && !ends_a_lap(run, readings, i)) continue;
    } else if (on_purpose.count(reading.stack) || has_second_end(run, readings, i)) {
      on_purpose.insert(reading.stack);
      start = i;
      continue;
    }
    if (!seen.insert(run.where(reading.stack)).second) continue;
    const std::string work = run.name_of(reading.subject);
    Finding finding = make_finding("host-timer-without-wait", run.where(reading.stack),
                                   "the host reads its clock without waiting for " + work +
                                       ", so it times the queueing and not the work");
    finding.notes = {
        {run.where(readings[i - 1]->stack), "it last read the clock here"},
        {run.where(run.log.operations.at(reading.subject).stack), work + " was queued here"}};
    findings.push_back(finding);
  }
}

}  // namespace

void find_timing_mistakes(const Run& run, std::vector<Finding>& findings) {
  find_empty_intervals(run, findings);
  std::set<Location> seen;
  for (const auto& [thread, readings] : readings_by_thread(run)) {
    find_early_readings(run, readings, seen, findings);
  }
}

}  // namespace hip_check
