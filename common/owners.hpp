/// @file
/// Owners that destroy a HIP resource at the end of their scope. Each converts to the raw pointer
/// or handle, so HIP calls take it as it is. The lesson that teaches a resource shows it raw.
#pragma once

#include <cstddef>
#include <utility>

#include "hip_utils.hpp"

namespace lesson {

/// What the owners share: one handle, which can be moved but not copied.
template <class Handle>
class Owner {
 public:
  /// Takes over the handle of `other`.
  Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  /// The raw pointer or handle. Pass this to a kernel, whose arguments are copied.
  Handle get() const { return handle_; }
  /// The same, for HIP calls, indexing and pointer arithmetic.
  operator Handle() const { return handle_; }

 protected:
  Owner() = default;
  Handle handle_ = nullptr;  ///< Null once moved from.
};

/// Device memory: `hipMalloc` and `hipFree`, as in lesson 02.
template <class T>
struct DeviceArray : Owner<T*> {
  /// Allocates `n` elements, and leaves them unwritten.
  explicit DeviceArray(size_t n) { HIP_CHECK(hipMalloc(&this->handle_, n * sizeof(T))); }
  /// Takes over another's memory.
  DeviceArray(DeviceArray&&) noexcept = default;
  ~DeviceArray() {
    if (this->handle_) HIP_CHECK(hipFree(this->handle_));
  }
};

/// Pinned host memory: `hipHostMalloc` and `hipHostFree`, as in lesson 06.
template <class T>
struct PinnedArray : Owner<T*> {
  /// Allocates `n` elements, and leaves them unwritten.
  explicit PinnedArray(size_t n, unsigned flags = hipHostMallocDefault) {
    HIP_CHECK(hipHostMalloc(&this->handle_, n * sizeof(T), flags));
  }
  /// Takes over another's memory.
  PinnedArray(PinnedArray&&) noexcept = default;
  ~PinnedArray() {
    if (this->handle_) HIP_CHECK(hipHostFree(this->handle_));
  }
};

/// A stream: `hipStreamCreateWithFlags` and `hipStreamDestroy`, as in lesson 03.
struct Stream : Owner<hipStream_t> {
  /// Creates a stream, blocking unless `flags` is `hipStreamNonBlocking`.
  explicit Stream(unsigned flags = hipStreamDefault) {
    HIP_CHECK(hipStreamCreateWithFlags(&handle_, flags));
  }
  /// Creates a stream with a priority, as in lesson 07.
  Stream(unsigned flags, int priority) {
    HIP_CHECK(hipStreamCreateWithPriority(&handle_, flags, priority));
  }
  /// Takes over another's stream.
  Stream(Stream&&) noexcept = default;
  ~Stream() {
    if (handle_) HIP_CHECK(hipStreamDestroy(handle_));
  }
};

/// The most urgent priority that a stream of the current device can have.
inline int high_priority() {
  int least = 0, greatest = 0;
  HIP_CHECK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  return greatest;
}

/// An event: `hipEventCreateWithFlags` and `hipEventDestroy`, as in lesson 05.
struct Event : Owner<hipEvent_t> {
  /// Creates an event, by default the cheaper sort that orders work but cannot time it.
  explicit Event(unsigned flags = hipEventDisableTiming) {
    HIP_CHECK(hipEventCreateWithFlags(&handle_, flags));
  }
  /// Takes over another's event.
  Event(Event&&) noexcept = default;
  ~Event() {
    if (handle_) HIP_CHECK(hipEventDestroy(handle_));
  }
};

}  // namespace lesson
