/// @file
/// The timeline of a lesson: records runs, and prints and writes them at the end.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <utility>

#include "../../hip_utils.hpp"
#include "calls.hpp"
#include "drawing.hpp"
#include "../../vendor.hpp"

namespace lesson {

/// The recorded runs of one program. Run::timeline() has the one that Run::finish() shows.
class Timeline {
 public:
  /// Starts a group: the runs recorded from now on share a time scale of their own.
  void group(std::string title) { picture_.groups.push_back({std::move(title), {}}); }

  /// Labels the lane of `stream`, in at most 11 characters. Others are numbered by first use.
  void name_stream(hipStream_t stream, std::string name) { names_[stream] = std::move(name); }

  /// Runs `work` once and records it, waiting for the device before and after. Recording costs a
  /// little time, so keep it out of what you measure.
  /// @param name labels the run.
  /// @param work makes the HIP calls. Threads that it starts must have ended when it returns.
  /// @param usual_ms how long it takes unrecorded, if known. The timeline tells if it took longer.
  void record(std::string name, const std::function<void()>& work,
                            double usual_ms = 0) {
    if (!enabled) return work();
    double host_ms = 0;
    const auto timed_work = [&] {
      const HostTimer timer;
      work();
      host_ms = timer.elapsed_ms();
    };
    timeline::Recording recording = timeline::record_run(timed_work, names_);
    recording.name = std::move(name);
    timeline::infer(recording, !on_cpu);
    if (usual_ms > 0 && host_ms > 1.12 * usual_ms) {
      recording.remark += format("This run took the host %s ms; the timed runs' median is %s ms.",
                                 format_number(host_ms).c_str(), format_number(usual_ms).c_str());
    }
    if (picture_.groups.empty()) group("");
    picture_.groups.back().recordings.push_back(std::move(recording));
    show_ = show;
  }

  /// What has been recorded.
  const timeline::Picture& picture() const { return picture_; }

  /// Prints the timeline, and writes it to `path` unless that is empty. Returns it as the JSON
  /// that a result stores; nothing if nothing was recorded.
  std::string finish(const std::string& program, const hipDeviceProp_t& device,
                     const std::string& path) {
    if (show_ == nullptr) {
      if (!path.empty()) std::fprintf(stderr, "No timeline was recorded for '%s'.\n", path.c_str());
      return "";
    }
    picture_.program = program;
    picture_.hardware = format("%s (%s)", device.name, on_cpu ? "CPU timings" : device.gcnArchName);
    picture_.method =
        "Ends are measured with events. Where work had to queue for a copy engine or a full "
        "device, its start is inferred from the end of the work ahead.";
    return show_(picture_, path);
  }

 private:
#ifdef HIP_LESSONS_NO_TIMELINE
  static constexpr bool enabled = false;
#else
  static constexpr bool enabled = true;
#endif

  static bool wants_colour() {
    const char *no_colour = std::getenv("NO_COLOR"), *terminal = std::getenv("TERM");
    return isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0') &&
           (terminal == nullptr || std::string(terminal) != "dumb");
  }

  static std::string show(const timeline::Picture& picture, const std::string& path) {
    std::fputs(timeline::to_text(picture, wants_colour()).c_str(), stdout);
    if (!path.empty()) timeline::write(picture, path);
    return timeline::to_stored(picture);
  }

  timeline::Picture picture_;
  timeline::StreamNames names_;
  // Set by record(), so that a program which never records does not compile the drawing code.
  std::string (*show_)(const timeline::Picture&, const std::string&) = nullptr;
};

}  // namespace lesson
