/// @file
/// How the wrapped HIP calls reach the recorder, without depending on it.
#pragma once

#include <hip/hip_runtime.h>

#include <atomic>

#include "model.hpp"

namespace lesson::timeline {

/// What a HIP call is about to queue.
struct Call {
  Kind kind;           ///< `waiting` if it queues nothing and only waits.
  const char* name;    ///< The kernel, or the HIP call.
  hipStream_t stream;  ///< Where the work goes.
  size_t bytes = 0;    ///< The size of a copy.
  dim3 grid = 0;       ///< The blocks of a kernel.
  dim3 block = 0;      ///< The threads in each.
};

/// Hears of HIP calls, from any host thread.
class Listener {
 public:
  /// The one that calls report to; null while nothing records.
  static inline std::atomic<Listener*> active{nullptr};
  /// What begin() returns for a call that is not recorded.
  static constexpr int ignored = -1;

  /// Goes just before a call. Returns the ticket for end().
  virtual int begin(const Call& call) = 0;
  /// Goes just after a call that succeeded. After one that failed, HIP must be left alone: before
  /// ROCm 7, another call would erase the error.
  virtual void end(int ticket) = 0;
  /// The program's `event` now stands for the work queued in `stream`.
  virtual void event_recorded(hipEvent_t event, hipStream_t stream) = 0;
  /// The next operation in `stream` waits for `event`.
  virtual void event_awaited(hipEvent_t event, hipStream_t stream) = 0;

 protected:
  ~Listener() = default;
};

}  // namespace lesson::timeline
