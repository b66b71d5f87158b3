// Mistakes among the threads of one kernel: races, and barriers that only some reach.
#include <algorithm>
#include <fstream>
#include <set>

#include "analysis.hpp"

namespace hip_check {
namespace {

// The lines of the kernel or device function round `place`, joined without blanks and comments.
std::string function_around(const Location& place) {
  std::ifstream file(place.file);
  std::string text;
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    line = line.substr(0, line.find("//"));
    const bool starts_function = line.find("__global__") != std::string::npos ||
                                 line.find("__device__") != std::string::npos;
    if (++number <= place.line && starts_function) text.clear();
    const bool closed =
        std::count(text.begin(), text.end(), '{') <= std::count(text.begin(), text.end(), '}');
    if (number > place.line && closed) break;
    for (const char letter : line) {
      if (static_cast<unsigned char>(letter) > ' ') text += letter;
    }
  }
  return text;
}

// A thread that ended without reaching a barrier either returned early or went round it. It went
// round if it ran code below the barrier, or if the source has no `return` to take.
bool went_round(const Run& run, const SightingRecord& sighting) {
  const Location launch = run.where(sighting.access.origin);
  const auto inside_kernel = [&](StackId stack) {
    UserFrames frames = run.frames.at(stack);
    frames.erase(std::remove(frames.begin(), frames.end(), launch), frames.end());
    return frames;
  };
  const UserFrames barrier = inside_kernel(sighting.access.site);
  const UserFrames last = inside_kernel(sighting.other.site);
  const auto [here, there] =
      std::mismatch(barrier.rbegin(), barrier.rend(), last.rbegin(), last.rend());
  if (here != barrier.rend() && there != last.rend() && here->file == there->file &&
      here->line < there->line) {
    return true;
  }
  return std::none_of(barrier.begin(), barrier.end(), [](const Location& place) {
    return function_around(place).find("return;") != std::string::npos;
  });
}

Finding describe_barrier(const Run& run, const SightingRecord& sighting) {
  const std::string kernel = run.name_of(sighting.access);
  Location place = run.where(sighting.access);
  Finding finding;
  if (sighting.what == Sighting::different_barriers) {
    Location other = run.where(sighting.other);
    if (other < place) std::swap(place, other);
    finding = make_finding("divergent-barrier", place,
                           "only some threads of a block of " + kernel + " reach this barrier");
    finding.notes.push_back({other, "others wait at this one"});
  } else if (went_round(run, sighting)) {
    finding = make_finding("divergent-barrier", place,
                           "only some threads of a block of " + kernel + " reach this barrier");
  } else {
    finding = make_finding("barrier-after-return", place,
                           "some threads of " + kernel + " have returned before this barrier");
  }
  run.note_queued(finding, sighting.access);
  return finding;
}

Finding describe_race(const Run& run, const SightingRecord& sighting) {
  Access first = sighting.access;
  Access second = sighting.other;
  const bool both_write = changes(first.use) && changes(second.use);
  if (both_write ? run.where(first) < run.where(second) : changes(first.use)) {
    std::swap(first, second);
  }
  const std::string kernel = run.name_of(first);
  const std::string memory = run.memory_of(sighting.buffer);
  const std::string facts = "a thread of " + kernel + " " + verb_of(first.use) + " " + memory +
                            " that another thread writes";
  const Location place = run.where(first);
  Finding finding;
  if (sighting.what == Sighting::same_value_store) {
    finding = make_finding("same-value-store", place,
                           "threads of " + kernel + " store the same value at one address");
  } else if (sighting.what == Sighting::race_in_kernel ||
             (both_write && place == run.where(second))) {
    finding = make_finding("kernel-race", place, facts + ", without atomics");
  } else {
    finding = make_finding("missing-barrier", place, facts + ", with no barrier between");
  }
  if (run.where(second) != place) {
    finding.notes.push_back({run.where(second), "the other thread writes it here"});
  }
  run.note_queued(finding, first);
  run.note_buffer(finding, sighting.buffer);
  return finding;
}

}  // namespace

void find_kernel_mistakes(const Run& run, std::vector<Finding>& findings) {
  struct Candidate {
    std::pair<Location, Location> lines;
    Finding finding;
  };
  std::vector<Candidate> candidates;
  for (const SightingRecord& sighting : run.log.sightings) {
    const Location place = run.where(sighting.access);
    if (sighting.what >= Sighting::race_in_block && sighting.what <= Sighting::same_value_store) {
      const Location other = run.where(sighting.other);
      candidates.push_back({std::minmax(place, other), describe_race(run, sighting)});
    } else if (sighting.what == Sighting::different_barriers ||
               sighting.what == Sighting::barrier_missed) {
      const Finding finding = describe_barrier(run, sighting);
      candidates.push_back({{finding.where, {}}, finding});
    }
  }
  // Two lines get one finding, the gravest. Where atomics are needed, a barrier would not do.
  const auto rank = [](const Finding& finding) {
    return std::tuple(finding.severity, finding.kind == "missing-barrier",
                      finding.notes.empty() ? Location{} : finding.notes[0].where);
  };
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](const auto& a, const auto& b) { return rank(a.finding) < rank(b.finding); });
  std::set<std::pair<Location, Location>> seen;
  for (const Candidate& candidate : candidates) {
    if (seen.insert(candidate.lines).second) findings.push_back(candidate.finding);
  }
}

}  // namespace hip_check
