/// @file
/// Tells waiting from running. Needs no HIP.
///
/// An event before an operation fires when its stream gets there, which may be long before an
/// engine is free for it. The ends are exact, though, so a start is inferred from the end of
/// whatever held the engine.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "model.hpp"

namespace lesson::timeline {

/// Events that fire within this time of each other say nothing about order.
inline constexpr double jitter_ms = 0.02;

/// The operations of one kind, in the order in which they ended.
inline std::vector<Operation*> by_end(Recording& recording, Kind kind) {
  std::multimap<double, Operation*> ends;
  for (Operation& operation : recording.operations) {
    if (operation.kind == kind) ends.emplace(operation.end_ms, &operation);
  }
  std::vector<Operation*> sorted;
  for (const auto& end : ends) sorted.push_back(end.second);
  return sorted;
}

/// Moves the start of `operation` on to `start_ms`, and notes why.
inline void hold_until(Operation& operation, double start_ms, const char* reason) {
  if (start_ms <= operation.start_ms) return;
  operation.waits.push_back({reason, -1, operation.start_ms, start_ms});
  operation.start_ms = start_ms;
}

/// Operations that had an engine, or the whole device, to themselves for a time.
struct Turn {
  double start_ms = 0;  ///< When the first began.
  double end_ms = 0;    ///< When the last ended.
  double work = 0;      ///< Their bytes, or their waves of blocks.

  /// Whether `next` ended too soon after this turn to have done `its_work` since, and so must
  /// have been running beside it.
  bool shared_with(const Operation& next, double its_work) const {
    if (next.start_ms >= end_ms || its_work <= 0) return false;
    const double fair_ms = (next.end_ms - start_ms) * its_work / (work + its_work);
    return next.end_ms - end_ms + jitter_ms < fair_ms / 3;
  }
};

/// Copies in one direction take turns on an engine, unless their ends show that they shared the
/// link, as on a device with several engines.
inline void infer_copies(Recording& recording, Kind direction, bool may_share) {
  const char* reason = direction == upload ? "the upload engine" : "the download engine";
  Turn turn;
  for (Operation* copy : by_end(recording, direction)) {
    if (may_share && turn.shared_with(*copy, copy->bytes)) {
      hold_until(*copy, turn.start_ms, reason);
      turn = {turn.start_ms, copy->end_ms, turn.work + copy->bytes};
    } else {
      hold_until(*copy, turn.end_ms, reason);
      turn = {copy->start_ms, copy->end_ms, copy->bytes};
    }
  }
}

/// When the kernels that ended before `kernels[index]` last left no room for it; 0 if there was
/// room when its stream got to it.
inline double full_until_ms(const std::vector<Operation*>& kernels, size_t index) {
  const Operation& next = *kernels[index];
  double load = 0, until_ms = 0, first_start_ms = next.end_ms;
  for (size_t at = index; at-- > 0;) {
    if (kernels[at]->end_ms <= next.start_ms) break;
    if (kernels[at]->priority > next.priority) continue;
    load += kernels[at]->waves;
    if (load >= 0.999 && until_ms == 0) until_ms = kernels[at]->end_ms;
    first_start_ms = std::min(first_start_ms, kernels[at]->start_ms);
  }
  return first_start_ms <= next.start_ms + jitter_ms ? until_ms : 0;
}

/// A small kernel can queue behind a large one and still end first: it gets in when the large one
/// has placed its last wave of blocks.
inline void infer_last_waves(const std::vector<Operation*>& kernels, const char* reason) {
  for (size_t index = 0; index < kernels.size(); ++index) {
    const Operation& large = *kernels[index];
    if (large.waves < 2) continue;
    const double last_wave_ms = large.end_ms - (large.end_ms - large.start_ms) / large.waves;
    for (size_t at = index; at-- > 0;) {
      if (kernels[at]->end_ms <= last_wave_ms) break;
      Operation& small = *kernels[at];
      if (small.waves < 1 && small.priority >= large.priority && small.start_ms >= large.start_ms) {
        hold_until(small, last_wave_ms, reason);
      }
    }
  }
}

/// Kernels run side by side while their blocks fit on the device, and otherwise wait for room.
inline void infer_kernels(Recording& recording) {
  const char* reason = "room on the device";
  const std::vector<Operation*> kernels = by_end(recording, kernel);
  Turn turn;
  for (size_t index = 0; index < kernels.size(); ++index) {
    Operation& next = *kernels[index];
    // Only launches of the same kernel can be compared by their number of blocks.
    const bool alike = index > 0 && next.waves >= 1 && kernels[index - 1]->waves >= 1 &&
                       kernels[index - 1]->name == next.name;
    if (alike && turn.shared_with(next, next.waves)) {
      hold_until(next, turn.start_ms, reason);
      turn = {turn.start_ms, next.end_ms, turn.work + next.waves};
    } else {
      hold_until(next, full_until_ms(kernels, index), reason);
      turn = {next.start_ms, next.end_ms, next.waves};
    }
  }
  infer_last_waves(kernels, reason);
}

/// Starts each operation when its stream got to it. If it was next in its stream before that, the
/// stall goes to the wait that ended last.
inline void time_waits(Recording& recording, bool on_gpu) {
  std::vector<double> free_ms(recording.lanes.size());
  for (Operation& operation : recording.operations) {
    double& lane_free_ms = free_ms[operation.lane];
    // Threads that share a stream can interleave their events, so the stream's order is enforced.
    operation.start_ms = std::min(std::max(operation.ready_ms, lane_free_ms), operation.end_ms);
    Wait* last = nullptr;
    double last_end_ms = std::max(operation.queued_ms, lane_free_ms);
    const double due_ms = std::min(last_end_ms, operation.start_ms);
    for (Wait& wait : operation.waits) {
      wait.from_ms = wait.to_ms = operation.start_ms;
      const double end_ms = recording.operations[wait.on].end_ms;
      if (end_ms <= last_end_ms) continue;
      last = &wait;
      last_end_ms = end_ms;
    }
    if (last != nullptr) {
      last->from_ms = due_ms;
    } else if (on_gpu && operation.start_ms > due_ms + 10 * jitter_ms) {
      operation.waits.push_back(
          {"a shared hardware queue, or work not shown", -1, due_ms, operation.start_ms});
    }
    lane_free_ms = std::max(lane_free_ms, operation.end_ms);
  }
}

/// For a recording whose starts are known: notes what each operation waited for until then.
inline void explain_starts(Recording& recording) {
  const std::vector<Operation> known = recording.operations;
  time_waits(recording, false);
  for (size_t index = 0; index < known.size(); ++index) {
    const Kind kind = known[index].kind;
    if (known[index].start_ms < recording.operations[index].start_ms + 1e-6) continue;
    hold_until(recording.operations[index], known[index].start_ms,
               kind == upload     ? "the upload engine"
               : kind == download ? "the download engine"
               : kind == callback ? "another callback"
                                  : "room on the device");
  }
}

/// Works out every `start_ms` and stall from the measured times.
/// @param recording has the measured times, and waits that name an operation but have no times.
/// @param on_gpu false for the CPU backend, which is known to have one engine for each direction
/// and a queue for each stream.
inline void infer(Recording& recording, bool on_gpu) {
  time_waits(recording, on_gpu);
  infer_copies(recording, upload, on_gpu);
  infer_copies(recording, download, on_gpu);
  infer_kernels(recording);
}

}  // namespace lesson::timeline
