// Stream capture, and the replay of what was captured.
#include <algorithm>
#include <utility>

#include "runtime.hpp"

namespace hip_cpu {

struct Graph {
  struct Node {
    Work work;
    size_t branch;              // which of the capture's streams it was given to
    std::vector<size_t> after;  // earlier nodes of other branches
    bool is_root;
  };
  std::vector<Node> nodes;
  size_t branches = 1;
};

struct Capture {
  Graph graph;
  StreamInfo origin;
  hipStreamCaptureMode mode = hipStreamCaptureModeGlobal;
  const HostThread* thread = nullptr;
  bool invalidated = false;
  bool ended = false;
};

namespace {

struct Executable {
  std::shared_ptr<const Graph> graph;
  std::vector<StreamPtr> branches;  // the first is unused: that branch runs in the launch's stream
  TaskPtr last_end;
};

struct Graphs {
  std::vector<std::shared_ptr<Capture>> captures;
  std::map<Id, std::shared_ptr<const Graph>> captured;
  std::map<Id, Executable> executables;
  Id last_id = 0;
};

Graphs& graphs() {
  static auto* const instance = new Graphs;
  return *instance;
}

[[noreturn]] void refuse_in(const Capture& capture, hipError_t error, const char* reason) {
  refuse({RefusalKind::capture_violation, error, reason, {}, nullptr, 0, capture.origin.id});
}

[[noreturn]] void violate(Capture& capture, hipError_t error, const char* reason) {
  capture.invalidated = true;
  refuse_in(capture, error, reason);
}

Capture& valid_capture_of(const CapturePoint& point) {
  Capture& capture = *point.capture.lock();
  require(!capture.invalidated, hipErrorStreamCaptureInvalidated);
  return capture;
}

// Taking away the only owner ends the capture for all its streams and events.
void end_capture(Capture& capture) {
  if (std::exchange(capture.ended, true)) return;
  if (observer) observer->capture_ended(capture.origin);
  auto& captures = graphs().captures;
  captures.erase(std::find_if(captures.begin(), captures.end(),
                              [&](const auto& each) { return each.get() == &capture; }));
}

bool restricts_this_thread(const Capture& capture) {
  return capture.mode == hipStreamCaptureModeGlobal ||
         (capture.mode == hipStreamCaptureModeThreadLocal && capture.thread == &host_thread);
}

// Whether every node leads to one of `ends`.
bool is_joined(const Graph& graph, const std::vector<size_t>& ends) {
  std::vector<bool> reached(graph.nodes.size());
  std::vector<bool> branch_reached(graph.branches);
  for (const size_t end : ends) reached[end] = true;
  for (size_t i = graph.nodes.size(); i-- > 0;) {
    const Graph::Node& node = graph.nodes[i];
    if (!reached[i] && !branch_reached[node.branch]) return false;
    branch_reached[node.branch] = true;
    for (const size_t earlier : node.after) reached[earlier] = true;
  }
  return true;
}

template <class Table>
auto& find_in(Table& table, const void* handle) {
  const auto found = table.find(to_id(handle));
  if (found == table.end()) {
    refuse(RefusalKind::bad_handle, hipErrorInvalidValue, "the graph was destroyed, or never made");
  }
  return found->second;
}

void instantiate(hipGraphExec_t* handle, hipGraph_t graph) {
  require(handle != nullptr);
  Executable executable{find_in(graphs().captured, graph), {nullptr}, nullptr};
  while (executable.branches.size() < executable.graph->branches) {
    executable.branches.push_back(make_stream(StreamKind::graph_branch, host_thread.device, 0));
  }
  graphs().executables[++graphs().last_id] = std::move(executable);
  *handle = to_handle<hipGraphExec_t>(graphs().last_id);
}

// All of it is queued under one hold of the lock, and nothing is validated again.
void replay(Executable& executable, Stream& stream) {
  const TaskPtr start = submit(stream, {}, {{executable.last_end, EdgeKind::graph}});
  std::vector<TaskPtr> tasks;
  tasks.reserve(executable.graph->nodes.size());
  Dependencies after;
  for (const Graph::Node& node : executable.graph->nodes) {
    after.clear();
    if (node.is_root && node.branch != 0) after.push_back({start, EdgeKind::graph});
    for (const size_t earlier : node.after) after.push_back({tasks[earlier], EdgeKind::graph});
    Stream& branch = node.branch == 0 ? stream : *executable.branches[node.branch];
    branch.info.priority = stream.info.priority;
    tasks.push_back(enqueue(branch, node.work, after));
  }
  after.clear();
  for (const StreamPtr& branch : executable.branches) {
    if (branch) after.push_back({branch->last, EdgeKind::graph});
  }
  executable.last_end = submit(stream, {}, after);
}

}  // namespace

void capture_work(Stream& stream, Work work) {
  Graph& graph = valid_capture_of(stream.point).graph;
  work.id = ++runtime().last_operation;
  work.stream = stream.info;
  if (observer) observer->operation_captured(work);
  if (model::Model* const model = model::active()) model->captured();
  work.origin = work.id;
  Graph::Node node{std::move(work), stream.branch, {}, stream.point.nodes.empty()};
  for (const size_t earlier : stream.point.nodes) {
    if (graph.nodes[earlier].branch != stream.branch) node.after.push_back(earlier);
  }
  stream.point.nodes = {graph.nodes.size()};
  graph.nodes.push_back(std::move(node));
}

void capture_record(Stream& stream, Event& event) {
  valid_capture_of(stream.point);
  event.point = stream.point;
  event.record = nullptr;
}

void capture_wait(Stream& stream, const Event& event) {
  if (event.point.capture.expired()) {
    if (!event.record) return;
    violate(valid_capture_of(stream.point), hipErrorStreamCaptureIsolation,
            "a capturing stream cannot wait for an event recorded outside the capture");
  }
  Capture& capture = valid_capture_of(event.point);
  if (stream.info.kind == StreamKind::null) {
    violate(capture, hipErrorStreamCaptureImplicit, "the null stream cannot join a capture");
  }
  if (!stream.capturing()) {
    stream.point = event.point;
    stream.branch = capture.graph.branches++;
    return;
  }
  if (&valid_capture_of(stream.point) != &capture) {
    violate(capture, hipErrorStreamCaptureMerge, "the event belongs to another capture");
  }
  std::vector<size_t>& nodes = stream.point.nodes;
  for (const size_t node : event.point.nodes) {
    if (std::find(nodes.begin(), nodes.end(), node) == nodes.end()) nodes.push_back(node);
  }
}

void forbid_in(const CapturePoint& point, hipError_t error, const char* reason) {
  if (const auto capture = point.capture.lock()) violate(*capture, error, reason);
}

void forbid_in_unless_ended(const CapturePoint& point, hipError_t error, const char* reason) {
  const auto capture = point.capture.lock();
  if (capture && !capture->ended) violate(*capture, error, reason);
}

void forbid_during_capture(hipError_t error, const char* reason, bool even_if_relaxed) {
  for (const auto& capture : graphs().captures) {
    if (even_if_relaxed || restricts_this_thread(*capture)) violate(*capture, error, reason);
  }
}

void tolerate_during_capture(const char* reason) {
  for (const auto& capture : graphs().captures) {
    if (!observer || !restricts_this_thread(*capture)) continue;
    observer->tolerated({RefusalKind::capture_violation,
                         hipErrorStreamCaptureUnsupported,
                         reason,
                         {},
                         nullptr,
                         0,
                         capture->origin.id});
  }
}

void forbid_null_stream_during_capture(const Stream& stream) {
  if (stream.info.kind != StreamKind::null || graphs().captures.empty()) return;
  for (const auto& [id, other] : runtime().devices[stream.info.device].streams) {
    if (other->blocking()) {
      forbid_in_unless_ended(other->point, hipErrorStreamCaptureImplicit,
                             "the null stream cannot be used while a blocking stream is capturing");
    }
  }
}

StreamPtr stream_outside_capture(hipStream_t handle, const char* reason) {
  StreamPtr stream = find_stream(handle);
  forbid_in(stream->point, hipErrorStreamCaptureUnsupported, reason);
  forbid_null_stream_during_capture(*stream);
  return stream;
}

void abandon_capture(Stream& stream) {
  if (stream.capturing() && stream.branch == 0) end_capture(*stream.point.capture.lock());
  stream.failed_capture = nullptr;
}

}  // namespace hip_cpu

using namespace hip_cpu;

hipError_t hipStreamBeginCapture(hipStream_t handle, hipStreamCaptureMode mode) {
  return hip_call(__func__, [&] {
    const StreamPtr stream = find_stream(handle);
    if (stream->info.kind == StreamKind::null) {
      refuse(RefusalKind::capture_violation, hipErrorStreamCaptureUnsupported,
             "the null stream cannot be captured");
    }
    if (stream->failed_capture && stream->failed_capture->invalidated) abandon_capture(*stream);
    if (stream->capturing()) {
      refuse(RefusalKind::capture_violation, hipErrorIllegalState,
             "the stream is already capturing");
    }
    const auto capture = std::make_shared<Capture>(Capture{{}, stream->info, mode, &host_thread});
    graphs().captures.push_back(capture);
    stream->point = {capture, {}};
    stream->branch = 0;
    if (observer) observer->capture_began(stream->info);
  });
}

hipError_t hipStreamEndCapture(hipStream_t handle, hipGraph_t* graph) {
  return hip_call(__func__, [&] {
    require(graph != nullptr);
    *graph = nullptr;
    const StreamPtr stream = find_stream(handle);
    const std::shared_ptr<Capture> capture = stream->point.capture.lock();
    if (!capture) {
      refuse(RefusalKind::capture_violation, hipErrorIllegalState, "the stream is not capturing");
    }
    if (stream->branch != 0) {
      violate(*capture, hipErrorStreamCaptureUnmatched, "the capture began in another stream");
    }
    if (capture->mode != hipStreamCaptureModeRelaxed && capture->thread != &host_thread) {
      violate(*capture, hipErrorStreamCaptureWrongThread, "another thread began the capture");
    }
    end_capture(*capture);
    if (like().failed_capture_keeps_streams) stream->failed_capture = capture;
    require(!capture->invalidated, hipErrorStreamCaptureInvalidated);
    if (!is_joined(capture->graph, stream->point.nodes)) {
      refuse_in(*capture, hipErrorStreamCaptureUnjoined,
                "a forked stream was not joined back through an event");
    }
    stream->failed_capture = nullptr;
    graphs().captured[++graphs().last_id] = std::make_shared<Graph>(std::move(capture->graph));
    *graph = to_handle<hipGraph_t>(graphs().last_id);
  });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  return hip_call(__func__, [&] {
    require(status != nullptr);
    *status = hipStreamCaptureStatusNone;
    if (const auto capture = find_stream(stream)->point.capture.lock()) {
      *status =
          capture->invalidated ? hipStreamCaptureStatusInvalidated : hipStreamCaptureStatusActive;
    }
  });
}

hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t* nodes, size_t* count) {
  return hip_call(__func__, [&] {
    require(count != nullptr);
    const auto& all = find_in(graphs().captured, graph)->nodes;
    for (size_t i = 0; nodes != nullptr && i < *count; ++i) {
      nodes[i] = i < all.size() ? to_handle<hipGraphNode_t>(all[i].work.origin) : nullptr;
    }
    *count = nodes == nullptr ? all.size() : std::min(*count, all.size());
  });
}

hipError_t hipGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph, hipGraphNode_t*, char*,
                               size_t) {
  return hip_call(__func__, [&] { instantiate(executable, graph); });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long) {
  return hip_call(__func__, [&] { instantiate(executable, graph); });
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t handle) {
  return hip_call(__func__, [&] {
    const StreamPtr stream = find_stream(handle);
    forbid_in(stream->point, hipErrorStreamCaptureUnsupported,
              "a graph's launch cannot be captured");
    replay(find_in(graphs().executables, executable), *stream);
  });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  return hip_call(__func__, [&] {
    for (const StreamPtr& branch : find_in(graphs().executables, executable).branches) {
      if (branch && observer) observer->stream_destroyed(branch->info);
    }
    graphs().executables.erase(to_id(executable));
  });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  return hip_call(__func__, [&] {
    find_in(graphs().captured, graph);
    graphs().captured.erase(to_id(graph));
  });
}
