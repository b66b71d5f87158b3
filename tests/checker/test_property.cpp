// Random programs of streams, events, copies and kernels, against a model that shares nothing with
// the checker: a matrix of which step precedes which, and the set of bytes that each touches.
// Usage: test_property [FIRST_SEED [COUNT]]
#include <bitset>
#include <iostream>
#include <random>
#include <set>
#include <sstream>

#include "analysis/driver.hpp"
#include "steps.hpp"

namespace {

using Steps = std::vector<Step>;
using StepSet = std::bitset<most_steps>;
using Bytes = std::bitset<4 * buffer_bytes>;  // two device buffers, then two of the host's

bool is_queued(Action action) {
  return action <= Action::wait || action == Action::blocking_download;
}

Steps random_steps(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const int waiting_percent = 20 + below(60);
  Steps steps(4 + below(most_steps - 3));
  for (Step& step : steps) {
    constexpr int touching[] = {0, 1, 2, 3, 4, 5, 11, 12, 13};
    constexpr int waiting[] = {6, 6, 6, 7, 7, 7, 8, 9, 10};
    const auto action =
        static_cast<Action>((below(100) < waiting_percent ? waiting : touching)[below(9)]);
    const bool dense = action == Action::clear || action == Action::blocking_download || below(2);
    // Most are a few bytes around a page's edge, and some cover whole pages.
    const bool large = dense && below(8) == 0;
    step = {action,
            below(stream_count),
            below(event_count),
            below(2),
            large ? below(2) * 4096 : 4086 + below(16),
            large ? 4096 + below(4096) : 1 + below(8),
            dense ? 1 : 2 + below(3)};
  }
  return steps;
}

class Model {
 public:
  explicit Model(const Steps& steps) : steps_(steps) {
    for (size_t i = 0; i < steps.size(); ++i) {
      order(i);
      touch(i);
    }
  }

  const StepSet& before(size_t i) const { return before_[i]; }

  bool races(size_t early, size_t late) const {
    if (early >= late || before_[late][early]) return false;
    return (writes_[early] & (reads_[late] | writes_[late])).any() ||
           (reads_[early] & writes_[late]).any();
  }

 private:
  StepSet through(size_t i) const { return StepSet(before_[i]).set(i); }

  // The earlier operations that work on this stream comes after.
  StepSet ahead_on(int stream, size_t count, bool for_host) const {
    StepSet ahead;
    for (size_t j = 0; j < count; ++j) {
      const int other = stream_of(steps_[j]);
      const bool both_block = stream < first_non_blocking && other < first_non_blocking;
      const bool null_rule = both_block && (stream == 0 || (other == 0 && !for_host));
      if (is_queued(steps_[j].action) && (other == stream || null_rule)) ahead |= through(j);
    }
    return ahead;
  }

  static int stream_of(const Step& step) {
    return step.action == Action::blocking_download ? 0 : step.stream;
  }

  void order(size_t i) {
    const Step& step = steps_[i];
    before_[i] = host_;
    if (is_queued(step.action)) before_[i] |= ahead_on(stream_of(step), i, false);
    if (step.action == Action::wait) before_[i] |= events_[step.event];
    if (step.action == Action::record) events_[step.event] = through(i);
    if (step.action == Action::sync_stream) host_ |= ahead_on(step.stream, i, true);
    if (step.action == Action::sync_event) host_ |= events_[step.event];
    for (size_t j = 0; step.action == Action::sync_device && j < i; ++j) host_.set(j);
    if (step.action >= Action::blocking_download) host_ |= through(i);
  }

  void touch(size_t i) {
    const Step& step = steps_[i];
    const auto bytes = [&](int buffer) {
      Bytes set;
      for (int k = 0; k < step.count; ++k)
        set.set(buffer * buffer_bytes + step.offset + k * step.stride);
      return set;
    };
    const Bytes device = bytes(step.buffer), host = bytes(2 + step.buffer);
    const Action action = step.action;
    const bool downloads = action == Action::download || action == Action::blocking_download;
    if (downloads || action == Action::copy || action == Action::kernel_read) reads_[i] = device;
    if (action == Action::upload || action == Action::host_read) reads_[i] = host;
    if (action == Action::upload || action == Action::clear || action == Action::kernel_write)
      writes_[i] = device;
    if (downloads || action == Action::host_write) writes_[i] = host;
    if (action == Action::copy) writes_[i] = bytes(1 - step.buffer);
  }

  const Steps& steps_;
  StepSet host_;
  StepSet events_[event_count];
  StepSet before_[most_steps];
  Bytes reads_[most_steps];
  Bytes writes_[most_steps];
};

// Every step that races with an earlier one must be reported, with a partner that it races with.
std::string compare_findings(const Model& model, size_t count, const hip_check::Result& result) {
  std::set<size_t> reported;
  for (const hip_check::Finding& finding : result.findings) {
    if (finding.severity != hip_check::Severity::error) continue;
    const size_t late = finding.where.line - 1;
    if (finding.notes.empty() || !model.races(finding.notes[0].where.line - 1, late)) {
      return "false alarm: " + to_text(finding);
    }
    reported.insert(late);
  }
  for (size_t late = 0; late < count; ++late) {
    for (size_t early = 0; early < late; ++early) {
      if (model.races(early, late) && !reported.count(late)) {
        return "missed: lines " + std::to_string(early + 1) + " and " + std::to_string(late + 1);
      }
    }
  }
  return "";
}

// Paths through the trace's edges must give exactly the model's order.
std::string compare_trace(const Model& model, const Steps& steps, const hip_check::Result& result) {
  StepSet queued;
  for (size_t i = 0; i < steps.size(); ++i) queued[i] = is_queued(steps[i].action);
  std::vector<StepSet> through(result.operations.size() + 1);
  size_t seen = 0;
  for (const hip_check::Operation& operation : result.operations) {
    if (operation.line == 0) continue;  // setting up
    StepSet& set = through[operation.id];
    for (const hip_check::Predecessor& earlier : operation.after) set |= through[earlier.id];
    if (set != (model.before(operation.line - 1) & queued)) {
      return "the trace orders line " + std::to_string(operation.line) + " wrongly";
    }
    set.set(operation.line - 1);
    ++seen;
  }
  return seen == queued.count() ? "" : "the trace lacks operations";
}

}  // namespace

int main(int argc, char** argv) {
  const unsigned first = argc > 1 ? std::stoul(argv[1]) : 1;
  const unsigned count = argc > 2 ? std::stoul(argv[2]) : 500;
  const hip_check::Program program(hip_check::Installation::find(),
                                   {{TESTS "/programs/interpreter.hip"}});
  std::cerr << program.compiler_output();
  unsigned racy = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    const Steps steps = random_steps(seed);
    hip_check::RunOptions options;
    for (const Step& s : steps) {
      std::ostringstream text;
      text << static_cast<int>(s.action) << ' ' << s.stream << ' ' << s.event << ' ' << s.buffer
           << ' ' << s.offset << ' ' << s.count << ' ' << s.stride;
      options.arguments.push_back(text.str());
    }
    const hip_check::Result result = program.run(options);
    const auto model = std::make_unique<Model>(steps);
    std::string fault =
        compare_findings(*model, steps.size(), result) + compare_trace(*model, steps, result);
    if (result.outcome != hip_check::Outcome::exited || result.exit_status != 0)
      fault = summary_of(result);
    racy += exit_status_of(result) == 1 ? 1 : 0;
    if (fault.empty()) continue;
    std::cerr << "Seed " << seed << ": " << fault << '\n';
    for (size_t i = 0; i < steps.size(); ++i)
      std::cerr << i + 1 << ": " << options.arguments[i] << '\n';
    return 1;
  }
  std::cout << count << " programs agree with the model; " << racy << " of them race\n";
  return count >= 100 && (racy < count / 5 || racy > count - count / 5) ? 1 : 0;
}
