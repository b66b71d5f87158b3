// Turns the checker's graph of operations into a timeline. Here every start is known, so nothing
// is inferred. Event records and waits get no bar: they become arrows between the work around them.
#include "timeline.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "report/timeline/drawing.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hip_check {
namespace {

namespace drawn = lesson::timeline;

// Waking a thread takes about this long, so a shorter delay needs no explanation.
constexpr double wake_up_ms = 0.05;

std::optional<drawn::Kind> kind_of(const Operation& operation) {
  for (int kind = 0; kind < drawn::waiting; ++kind) {
    if (operation.kind == drawn::looks[kind].id) return static_cast<drawn::Kind>(kind);
  }
  return operation.kind == "memset" ? std::optional(drawn::device_copy) : std::nullopt;
}

std::string with_place(const std::string& what, const std::string& file, int line) {
  if (line == 0) return what;
  return what + " (" + &file[file.rfind('/') + 1] + ':' + std::to_string(line) + ')';
}

bool through_host(const Predecessor& edge) {
  return edge.reason == "host-wait" || edge.reason == "pageable-copy";
}

std::string reason_for(const Operation& operation, const Predecessor& edge) {
  if (through_host(edge)) {
    const char* memory = edge.reason == "pageable-copy" ? " of pageable memory" : "";
    return with_place("the host, held in " + edge.call + memory, edge.file, edge.line);
  }
  if (edge.reason == "event") return with_place("an event", operation.file, operation.line);
  if (edge.reason == "graph") return "the order of a graph";
  return operation.stream_kind == "null" ? "a blocking stream" : "the null stream";
}

// Draws the operations of one rank, which come in the order in which they were queued.
class RankDrawer {
 public:
  // Work that never began or ended is drawn up to `last_ms`.
  RankDrawer(double last_ms, bool is_modelled) : last_ms_(last_ms), is_modelled_(is_modelled) {}

  void add(const Operation& operation) {
    if (nodes_.empty()) first_id_ = operation.id;
    Node node = follow_edges(operation);
    if (const auto kind = kind_of(operation)) {
      add_bar(operation, *kind, node.arrows);
      node = {static_cast<int>(bars().size()) - 1, {}};
    }
    nodes_.push_back(std::move(node));
    last_queued_ms_ = operation.queued_us / 1e3;
  }

  drawn::Recording finish(std::string name) {
    explain_late_starts();
    recording_.name = std::move(name);
    if (unfinished_ > 0) {
      recording_.remark = support::format("%d had not finished when the run ended.", unfinished_);
    }
    return std::move(recording_);
  }

 private:
  struct Arrow {
    int from;  // a bar
    std::string reason;
    std::optional<double> host_held_ms;  // if through the host: it was not held before this time
  };
  struct Node {
    int last_bar = -1;          // of all the work that this stands for, what ended last
    std::vector<Arrow> arrows;  // for the next bar in its stream
  };

  std::vector<drawn::Operation>& bars() { return recording_.operations; }
  double end_of(int bar) { return bar < 0 ? -1 : bars()[bar].end_ms; }

  // Keeps one arrow from each stream and one through the host: the one that ends last.
  void add_arrow(std::vector<Arrow>& arrows, const Arrow& arrow) {
    for (Arrow& other : arrows) {
      if (other.host_held_ms.has_value() != arrow.host_held_ms.has_value()) continue;
      if (!arrow.host_held_ms && bars()[other.from].lane != bars()[arrow.from].lane) continue;
      if (end_of(arrow.from) > end_of(other.from)) other = arrow;
      return;
    }
    arrows.push_back(arrow);
  }

  Node follow_edges(const Operation& operation) {
    Node node;
    for (const Predecessor& edge : operation.after) {
      Node& before = nodes_.at(edge.id - first_id_);
      if (end_of(before.last_bar) > end_of(node.last_bar)) node.last_bar = before.last_bar;
      if (edge.reason == "stream-order") {
        for (const Arrow& arrow : std::exchange(before.arrows, {})) add_arrow(node.arrows, arrow);
      } else if (before.last_bar >= 0) {
        const auto held_ms = through_host(edge) ? std::optional(last_queued_ms_) : std::nullopt;
        add_arrow(node.arrows, {before.last_bar, reason_for(operation, edge), held_ms});
      }
    }
    return node;
  }

  int lane_of(const Operation& operation) {
    const auto [entry, is_new] = lanes_.try_emplace(operation.stream, lanes_.size());
    if (is_new) {
      const bool null = operation.stream_kind == "null";
      recording_.lanes.push_back(null ? "null stream"
                                      : support::format("stream %d", operation.stream));
      free_ms_.push_back(0);
    }
    return entry->second;
  }

  void add_bar(const Operation& operation, drawn::Kind kind, const std::vector<Arrow>& arrows) {
    drawn::Operation bar;
    bar.kind = kind;
    bar.name = with_place(operation.name, operation.file, operation.line);
    bar.lane = lane_of(operation);
    bar.bytes = static_cast<double>(operation.bytes);
    bar.queued_ms = operation.queued_us / 1e3;
    bar.ready_ms = bar.start_ms = operation.start_us < 0 ? last_ms_ : operation.start_us / 1e3;
    bar.end_ms = operation.end_us < 0 ? last_ms_ : operation.end_us / 1e3;
    if (operation.end_us < 0) {
      bar.name += operation.start_us < 0 ? ", never began" : ", never ended";
      ++unfinished_;
    }
    unblocked_ms_.push_back(add_waits(bar, arrows));
    free_ms_[bar.lane] = bar.end_ms;
    bars().push_back(std::move(bar));
  }

  // The stall goes to the work that ended last. Returns when nothing held `bar` back any more.
  double add_waits(drawn::Operation& bar, const std::vector<Arrow>& arrows) {
    const double free_ms = free_ms_[bar.lane], due_ms = std::max(bar.queued_ms, free_ms);
    double unblocked_ms = due_ms;
    std::optional<size_t> last;
    for (const Arrow& arrow : arrows) {
      if (bars()[arrow.from].lane == bar.lane) continue;  // the stream's order says as much
      const double end_ms = std::min(end_of(arrow.from), bar.start_ms);
      // A held host could not queue this any sooner, so its stall lies before the call.
      const double from_ms =
          std::min(end_ms, std::max(free_ms, arrow.host_held_ms.value_or(end_ms)));
      bar.waits.push_back({arrow.reason, arrow.from, from_ms, end_ms});
      if (end_ms <= unblocked_ms) continue;
      unblocked_ms = end_ms;
      last = bar.waits.size() - 1;
    }
    if (last) bar.waits[*last].from_ms = due_ms;
    return unblocked_ms;
  }

  // Work that was free to start and did not was behind other work of its kind, if any ended
  // meanwhile. Otherwise the operating system had not yet run the thread that does it.
  void explain_late_starts() {
    constexpr const char* engines[] = {"the upload engine", "room on the device",
                                       "the download engine"};
    std::array<std::vector<double>, drawn::kind_count> ends_ms;
    for (const drawn::Operation& bar : bars()) ends_ms[bar.kind].push_back(bar.end_ms);
    for (std::vector<double>& ends : ends_ms) std::sort(ends.begin(), ends.end());
    for (size_t at = 0; at < bars().size(); ++at) {
      drawn::Operation& bar = bars()[at];
      const double from_ms = unblocked_ms_[at];
      if (bar.start_ms - from_ms < wake_up_ms) continue;
      const std::vector<double>& ends = ends_ms[bar.kind];
      const auto next = std::upper_bound(ends.begin(), ends.end(), from_ms);
      const bool busy = bar.kind <= drawn::download && next != ends.end() && *next <= bar.start_ms;
      const char* otherwise = is_modelled_ ? "room on the device" : "a CPU thread to run it";
      bar.waits.push_back({busy ? engines[bar.kind] : otherwise, -1, from_ms, bar.start_ms});
    }
  }

  double last_ms_;
  bool is_modelled_;
  drawn::Recording recording_;
  std::uint64_t first_id_ = 0;
  std::vector<Node> nodes_;           // by id
  std::map<int, int> lanes_;          // by stream
  std::vector<double> free_ms_;       // by lane: when its last bar ended
  std::vector<double> unblocked_ms_;  // by bar
  double last_queued_ms_ = 0;
  int unfinished_ = 0;
};

}  // namespace

void write_timeline(const Result& result, const std::string& path) {
  double last_us = 0;
  for (const Operation& operation : result.operations) {
    last_us = std::max({last_us, operation.queued_us, operation.start_us, operation.end_us});
  }
  std::map<int, RankDrawer> ranks;
  const std::string& gpu = result.modelled_device;
  ranks.try_emplace(0, last_us / 1e3, !gpu.empty());
  for (const Operation& operation : result.operations) {
    ranks.try_emplace(operation.rank, last_us / 1e3, !gpu.empty()).first->second.add(operation);
  }
  drawn::Picture picture{"hip-check",
                         "the CPU backend (CPU timings)",
                         "Starts and ends are measured. Checking slows kernels far more than "
                         "copies, so trust the order and the waits, not the lengths.",
                         {{}}};
  if (!gpu.empty()) drawn::name_as_modelled(picture, gpu);
  for (auto& [rank, drawer] : ranks) {
    picture.groups[0].recordings.push_back(
        drawer.finish(ranks.size() > 1 ? support::format("rank %d", rank) : "whole run"));
  }
  if (path == to_terminal) {
    std::fputs(drawn::to_text(picture, drawn::wants_colour()).c_str(), stdout);
    return;
  }
  const bool as_trace = support::Path(path).extension() == ".json";
  support::write_file(path, as_trace ? drawn::to_trace(picture) : drawn::to_svg(picture));
}

}  // namespace hip_check
