/// @file
/// A timeline as JSON: Trace Event Format for Perfetto, and the form that `--json` stores.
/// Needs no HIP.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "timeline_model.hpp"

namespace lesson::timeline {

/// Any bytes as a JSON string.
[[gnu::cold]] inline std::string json_text(const std::string& text) {
  return json_string(printable(text));
}

/// Adds `item` to the array that `json` ends in.
[[gnu::cold]] inline void add_item(std::string& json, const std::string& item) {
  json += json.back() == '[' ? "\n" : ",\n";
  json += item;
}

/// Microseconds, rounded to whole nanoseconds so that slices which touch never overlap.
inline double trace_us(double time_ms) { return std::round(time_ms * 1e6) / 1e3; }

/// Adds a slice. `more` holds its further members, each after a comma.
[[gnu::cold]] inline void add_slice(std::string& json, int process, int lane, const Look& look,
                                    const std::string& name, double from_ms, double to_ms,
                                    const std::string& more) {
  add_item(json,
           format(R"({"ph":"X","pid":%d,"tid":%d,"cat":"%s","name":%s,"ts":%.3f,"dur":%.3f%s})",
                  process, lane + 1, look.id, json_text(name).c_str(), trace_us(from_ms),
                  trace_us(to_ms) - trace_us(from_ms), more.c_str()));
}

/// Adds one recording as a process, with a thread for each lane and a flow for each arrow.
[[gnu::cold]] inline void add_process(std::string& json, int process, const std::string& name,
                                      const Recording& recording, size_t& flows) {
  add_item(json, format(R"({"ph":"M","pid":%d,"name":"process_name","args":{"name":%s}})", process,
                        json_text(name).c_str()));
  for (size_t lane = 0; lane < recording.lanes.size(); ++lane) {
    add_item(json,
             format(R"({"ph":"M","pid":%d,"tid":%zu,"name":"thread_name","args":{"name":%s}})",
                    process, lane + 1, json_text(recording.lanes[lane]).c_str()));
  }
  for (const Operation& op : recording.operations) {
    add_slice(json, process, op.lane, looks[op.kind], op.name, op.start_ms, op.end_ms,
              format(R"(,"args":{"bytes":%.0f,"start":"%s"})", op.bytes,
                     op.start_ms > op.ready_ms ? "inferred" : "measured"));
    for (const Wait& wait : op.waits) {
      if (wait.to_ms > wait.from_ms) {
        add_slice(json, process, op.lane, looks[waiting], "waits for " + wait.reason, wait.from_ms,
                  wait.to_ms, "");
      }
      if (wait.on < 0) continue;
      // Each end of a flow attaches to the slice that surrounds it in time.
      const Operation& cause = recording.operations[wait.on];
      const double leaves_ms = std::max(cause.start_ms, std::min(cause.end_ms, op.start_ms) - 1e-6);
      const std::string flow = format(R"("cat":"wait","name":%s,"id":%zu,"pid":%d)",
                                      json_text(wait.reason).c_str(), ++flows, process);
      add_item(json, format(R"({"ph":"s",%s,"tid":%d,"ts":%.3f})", flow.c_str(), cause.lane + 1,
                            trace_us(leaves_ms)));
      add_item(json, format(R"({"ph":"f","bp":"e",%s,"tid":%d,"ts":%.3f})", flow.c_str(),
                            op.lane + 1, trace_us(op.start_ms)));
    }
  }
}

/// The picture in Trace Event Format, with every operation.
[[gnu::cold]] LESSON_ENTRY std::string to_trace(const Picture& picture) {
  std::string json = format(R"({"displayTimeUnit":"ms","otherData":{"program":%s,"hardware":%s,)"
                            R"("method":%s},"traceEvents":[)",
                            json_text(picture.program).c_str(), json_text(picture.hardware).c_str(),
                            json_text(picture.method).c_str());
  int processes = 0;
  size_t flows = 0;
  for (const Group& group : picture.groups) {
    for (const Recording& recording : group.recordings) {
      std::string name = recording.name;
      if (!group.title.empty()) name += format(" (%s)", printable(group.title).c_str());
      add_process(json, ++processes, name, recording, flows);
    }
  }
  json += "\n]}\n";
  return json;
}

/// Adds one recording, member for member.
[[gnu::cold]] inline void add_stored(std::string& json, const Recording& recording) {
  add_item(json, format(R"(      {"name": %s, "remark": %s, "lanes": [)",
                        json_text(recording.name).c_str(), json_text(recording.remark).c_str()));
  for (const std::string& lane : recording.lanes) {
    if (json.back() != '[') json += ", ";
    json += json_text(lane);
  }
  json += R"(], "operations": [)";
  for (const Operation& op : recording.operations) {
    add_item(json,
             format(R"(        {"kind":"%s","name":%s,"lane":%d,"bytes":%.0f,"waves":%.4g,)"
                    R"("priority":%d,"queued_ms":%.4f,"ready_ms":%.4f,"start_ms":%.4f,)"
                    R"("end_ms":%.4f,"waits":[)",
                    looks[op.kind].id, json_text(op.name).c_str(), op.lane, op.bytes, op.waves,
                    op.priority, op.queued_ms, op.ready_ms, op.start_ms, op.end_ms));
    for (const Wait& wait : op.waits) {
      json += format(R"(%s{"reason":%s,"on":%d,"from_ms":%.4f,"to_ms":%.4f})",
                     json.back() == '[' ? "" : ",", json_text(wait.reason).c_str(), wait.on,
                     wait.from_ms, wait.to_ms);
    }
    json += "]}";
  }
  json += "]}";
}

/// The picture as the object that `--json` stores, from which `redraw-timeline` draws it again.
[[gnu::cold]] LESSON_ENTRY std::string to_stored(const Picture& picture) {
  std::string json = format(R"({"program": %s, "hardware": %s, "method": %s, "groups": [)",
                            json_text(picture.program).c_str(), json_text(picture.hardware).c_str(),
                            json_text(picture.method).c_str());
  for (const Group& group : picture.groups) {
    add_item(json, format(R"(    {"title": %s, "recordings": [)", json_text(group.title).c_str()));
    for (const Recording& recording : group.recordings) add_stored(json, recording);
    json += "]}";
  }
  json += "]}";
  return json;
}

}  // namespace lesson::timeline
