/// @file
/// Lets a timeline see a lesson's raw HIP calls.
///
/// Each call that queues or waits gets a wrapper with the same parameters, and a macro at the end
/// of this file gives the wrapper the call's name. While nothing records, a wrapper tests one
/// pointer and makes the call. Define HIP_LESSONS_NO_TIMELINE to leave HIP's names alone.
#pragma once

#include "listener.hpp"

// The recorder makes HIP's own calls, so it comes before the macros.
#include "recorder.hpp"

/// @cond
#ifndef HIP_LESSONS_NO_TIMELINE

namespace lesson::timeline {

// Lives as long as one HIP call.
class Bracket {
 public:
  explicit Bracket(const Call& call) : call(call), listener_(Listener::active) {
    if (listener_ != nullptr) ticket_ = listener_->begin(call);
  }
  hipError_t close(hipError_t status) const {
    if (ticket_ != Listener::ignored && status == hipSuccess) listener_->end(ticket_);
    return status;
  }
  // Peeking leaves a launch's error for the program's own check.
  void close_launch() const {
    if (ticket_ != Listener::ignored) static_cast<void>(close(hipPeekAtLastError()));
  }
  const Call call;

 private:
  Listener* listener_;
  int ticket_ = Listener::ignored;
};

inline Bracket copying(const char* name, hipMemcpyKind kind, size_t bytes, hipStream_t stream) {
  const bool up = kind == hipMemcpyHostToDevice, down = kind == hipMemcpyDeviceToHost;
  return Bracket({up ? upload : down ? download : device_copy, name, stream, bytes});
}

}  // namespace lesson::timeline

namespace lesson {

inline hipError_t recorded_hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
  const auto bracket = timeline::copying("hipMemcpy", kind, bytes, nullptr);
  return bracket.close(hipMemcpy(to, from, bytes, kind));
}

inline hipError_t recorded_hipMemcpyAsync(void* to, const void* from, size_t bytes,
                                          hipMemcpyKind kind, hipStream_t stream = nullptr) {
  const auto bracket = timeline::copying("hipMemcpyAsync", kind, bytes, stream);
  return bracket.close(hipMemcpyAsync(to, from, bytes, kind, stream));
}

inline hipError_t recorded_hipMemcpy2D(void* to, size_t to_pitch, const void* from,
                                       size_t from_pitch, size_t width, size_t height,
                                       hipMemcpyKind kind) {
  const auto bracket = timeline::copying("hipMemcpy2D", kind, width * height, nullptr);
  return bracket.close(hipMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind));
}

inline hipError_t recorded_hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from,
                                            size_t from_pitch, size_t width, size_t height,
                                            hipMemcpyKind kind, hipStream_t stream = nullptr) {
  const auto bracket = timeline::copying("hipMemcpy2DAsync", kind, width * height, stream);
  return bracket.close(
      hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream));
}

inline hipError_t recorded_hipMemset(void* to, int value, size_t bytes) {
  const timeline::Bracket bracket({timeline::device_copy, "hipMemset", nullptr, bytes});
  return bracket.close(hipMemset(to, value, bytes));
}

inline hipError_t recorded_hipMemsetAsync(void* to, int value, size_t bytes,
                                          hipStream_t stream = nullptr) {
  const timeline::Bracket bracket({timeline::device_copy, "hipMemsetAsync", stream, bytes});
  return bracket.close(hipMemsetAsync(to, value, bytes, stream));
}

inline hipError_t recorded_hipGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
  const timeline::Bracket bracket({timeline::graph, "hipGraphLaunch", stream});
  return bracket.close(hipGraphLaunch(graph, stream));
}

inline hipError_t recorded_hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback,
                                                void* data, unsigned flags) {
  const timeline::Bracket bracket({timeline::callback, "hipStreamAddCallback", stream});
  return bracket.close(hipStreamAddCallback(stream, callback, data, flags));
}

inline hipError_t recorded_hipDeviceSynchronize() {
  const timeline::Bracket bracket({timeline::waiting, "hipDeviceSynchronize", nullptr});
  return bracket.close(hipDeviceSynchronize());
}

inline hipError_t recorded_hipStreamSynchronize(hipStream_t stream) {
  const timeline::Bracket bracket({timeline::waiting, "hipStreamSynchronize", nullptr});
  return bracket.close(hipStreamSynchronize(stream));
}

inline hipError_t recorded_hipEventSynchronize(hipEvent_t event) {
  const timeline::Bracket bracket({timeline::waiting, "hipEventSynchronize", nullptr});
  return bracket.close(hipEventSynchronize(event));
}

inline hipError_t recorded_hipEventRecord(hipEvent_t event, hipStream_t stream = nullptr) {
  const hipError_t status = hipEventRecord(event, stream);
  timeline::Listener* listener = timeline::Listener::active;
  if (listener != nullptr && status == hipSuccess) listener->event_recorded(event, stream);
  return status;
}

inline hipError_t recorded_hipStreamWaitEvent(hipStream_t stream, hipEvent_t event,
                                              unsigned flags = 0) {
  const hipError_t status = hipStreamWaitEvent(stream, event, flags);
  timeline::Listener* listener = timeline::Listener::active;
  if (listener != nullptr && status == hipSuccess) listener->event_awaited(event, stream);
  return status;
}

}  // namespace lesson

// A backend may have made these names macros already.
#undef hipMemcpy
#undef hipMemcpyAsync
#undef hipMemcpy2D
#undef hipMemcpy2DAsync
#undef hipMemset
#undef hipMemsetAsync
#undef hipGraphLaunch
#undef hipStreamAddCallback
#undef hipDeviceSynchronize
#undef hipStreamSynchronize
#undef hipEventSynchronize
#undef hipEventRecord
#undef hipStreamWaitEvent
#undef hipLaunchKernelGGL

#define hipMemcpy lesson::recorded_hipMemcpy
#define hipMemcpyAsync lesson::recorded_hipMemcpyAsync
#define hipMemcpy2D lesson::recorded_hipMemcpy2D
#define hipMemcpy2DAsync lesson::recorded_hipMemcpy2DAsync
#define hipMemset lesson::recorded_hipMemset
#define hipMemsetAsync lesson::recorded_hipMemsetAsync
#define hipGraphLaunch lesson::recorded_hipGraphLaunch
#define hipStreamAddCallback lesson::recorded_hipStreamAddCallback
#define hipDeviceSynchronize lesson::recorded_hipDeviceSynchronize
#define hipStreamSynchronize lesson::recorded_hipStreamSynchronize
#define hipEventSynchronize lesson::recorded_hipEventSynchronize
#define hipEventRecord lesson::recorded_hipEventRecord
#define hipStreamWaitEvent lesson::recorded_hipStreamWaitEvent

// What AMD's and the CPU backend's hipLaunchKernelGGL expands to.
#ifndef hipLaunchKernelGGLInternal
#define hipLaunchKernelGGLInternal(kernel, blocks, threads, shared_bytes, stream, ...) \
  kernel<<<(blocks), (threads), (shared_bytes), (stream)>>>(__VA_ARGS__)
#endif

#define LESSON_SPELLING(...) #__VA_ARGS__
#define hipLaunchKernelGGL(function, blocks, threads, shared_bytes, queue, ...)                   \
  do {                                                                                            \
    const lesson::timeline::Bracket lesson_launch({lesson::timeline::kernel,                      \
                                                   LESSON_SPELLING(function), (queue), 0,         \
                                                   dim3(blocks), dim3(threads)});                 \
    hipLaunchKernelGGLInternal(HIP_KERNEL_NAME(function), lesson_launch.call.grid,                \
                               lesson_launch.call.block, shared_bytes, lesson_launch.call.stream, \
                               __VA_ARGS__);                                                      \
    lesson_launch.close_launch();                                                                 \
  } while (false)

#endif
/// @endcond
