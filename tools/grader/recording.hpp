// How an exercise's program hands its modelled timeline to `make try`: through a file that lasts
// only as long as that command.
#pragma once

#include <iomanip>
#include <istream>
#include <ostream>

#include "report/timeline/model.hpp"

namespace exercise {

// Names the file. The program then runs its largest size alone, and records the learner's function.
inline constexpr const char* recording_variable = "EXERCISE_RECORDING";

inline void write_recording(std::ostream& out, const lesson::timeline::Recording& recording) {
  out << std::setprecision(12) << recording.lanes.size() << '\n';
  for (const std::string& lane : recording.lanes) out << std::quoted(lane) << '\n';
  for (const lesson::timeline::Operation& bar : recording.operations) {
    out << bar.kind << ' ' << bar.lane << ' ' << bar.start_ms << ' ' << bar.end_ms << ' '
        << bar.waits.size();
    for (const auto& wait : bar.waits) out << ' ' << wait.from_ms << ' ' << wait.to_ms;
    out << '\n';
  }
}

inline lesson::timeline::Recording read_recording(std::istream& in) {
  lesson::timeline::Recording recording;
  size_t count = 0;
  for (in >> count; count > 0 && in; --count) in >> std::quoted(recording.lanes.emplace_back());
  for (int kind = 0; in >> kind;) {
    lesson::timeline::Operation& bar = recording.operations.emplace_back();
    bar.kind = static_cast<lesson::timeline::Kind>(kind);
    for (in >> bar.lane >> bar.start_ms >> bar.end_ms >> count; count > 0 && in; --count) {
      lesson::timeline::Wait& wait = bar.waits.emplace_back();
      in >> wait.from_ms >> wait.to_ms;
    }
  }
  return recording;
}

}  // namespace exercise
