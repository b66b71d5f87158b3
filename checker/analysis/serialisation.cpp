// Advice: why work on two streams could not overlap. It walks each thread's calls in order, and
// looks for what lies between a lone stream's work and the next stream's.
#include <map>

#include "analysis.hpp"

namespace hip_check {
namespace {

struct Obstacle {
  const char* kind = nullptr;
  StackId stack = 0;
  std::string deed;
  bool needs_loop = true;  // once is how a program normally goes from one phase to the next
};

Obstacle obstacle_of(const Run& run, const LoggedWait& wait) {
  const std::string& call = run.log.texts.at(wait.call);
  switch (wait.waiting) {
    case Waiting::pageable_copy:
      return {"serialised-by-pageable", wait.stack,
              call + " holds the host, because its memory is pageable", false};
    case Waiting::blocking_copy:
      return {"serialised-by-blocking-copy", wait.stack, call + " holds the host until it is done"};
    case Waiting::free:
      return {"serialised-by-free", wait.stack, call + " waits for every stream"};
    default:
      return {"serialised-by-synchronize", wait.stack, call + " in the loop holds the host"};
  }
}

class Walk {
 public:
  Walk(const Run& run, std::vector<Finding>& findings) : run_(run), findings_(findings) {}

  void pass_operation(OperationId id) {
    const LoggedOperation& operation = run_.log.operations[id];
    if (!does_work(operation.work)) return;
    if (operation.queue == Queue::null) {
      if (last_ != 0 && !obstacle_.kind && latest().queue == Queue::blocking) null_work_ = id;
      return;
    }
    if (!obstacle_.kind && null_work_ != 0 && operation.queue == Queue::blocking) {
      obstacle_ = {"serialised-by-null-stream", run_.log.operations[null_work_].stack,
                   run_.name_of(null_work_) + " on the null stream waits for every blocking stream",
                   false};
    }
    const bool same_stream = last_ == 0 || operation.stream == latest().stream;
    if (!same_stream && obstacle_.kind && alone_) blame(obstacle_, last_, id);
    if (!same_stream && !obstacle_.kind && pageable_.kind) blame(pageable_, pageable_copy_, id);
    if (!same_stream || obstacle_.kind) {
      alone_ = obstacle_.kind != nullptr;
      pageable_ = {};
    }
    last_ = id;
    null_work_ = 0;
    obstacle_ = {};
  }

  void pass_wait(const LoggedWait& wait) {
    if (last_ == 0 || obstacle_.kind || wait.waiting == Waiting::query) return;
    for (const OperationId id : wait.operations) {
      const bool on_same_stream = run_.log.operations[id].stream == latest().stream;
      if (!(on_same_stream && id >= last_) && !(null_work_ != 0 && id >= null_work_)) continue;
      if (wait.waiting == Waiting::pageable_copy) pageable_copy_ = id;
      (wait.waiting == Waiting::pageable_copy ? pageable_ : obstacle_) = obstacle_of(run_, wait);
    }
  }

 private:
  const LoggedOperation& latest() const { return run_.log.operations[last_]; }

  void blame(const Obstacle& obstacle, OperationId first, OperationId next) {
    if (++counts_[obstacle.stack] != (obstacle.needs_loop ? 2 : 1)) return;
    findings_.push_back(make_finding(obstacle.kind, run_.where(obstacle.stack),
                                     "streams cannot overlap: " + obstacle.deed));
    findings_.back().notes.push_back({run_.where(run_.log.operations[next].stack),
                                      "so " + run_.name_of(next) + " on " + run_.stream_of(next) +
                                          " starts only after " + run_.name_of(first) + " on " +
                                          run_.stream_of(first)});
  }

  const Run& run_;
  std::vector<Finding>& findings_;
  OperationId last_ = 0;       // the latest work on a created stream
  OperationId null_work_ = 0;  // work on the null stream since then, which had to wait for it
  bool alone_ = true;          // no other stream's work could run beside it
  Obstacle obstacle_;
  // A pageable copy holds back the next stream even if more work follows it on its own.
  Obstacle pageable_;
  OperationId pageable_copy_ = 0;
  std::map<StackId, int> counts_;
};

}  // namespace

void find_serialisation(const Run& run, std::vector<Finding>& findings) {
  std::map<ThreadId, Walk> walks;
  const auto walk_of = [&](ThreadId thread) -> Walk& {
    return walks.try_emplace(thread, run, findings).first->second;
  };
  auto wait = run.log.waits.begin();
  for (OperationId id = 1; id <= run.log.last_operation(); ++id) {
    for (; wait != run.log.waits.end() && wait->follows < id; ++wait) {
      walk_of(wait->thread).pass_wait(*wait);
    }
    walk_of(run.log.operations[id].thread).pass_operation(id);
  }
}

}  // namespace hip_check
