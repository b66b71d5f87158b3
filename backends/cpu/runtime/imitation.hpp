// HIP_LESSONS_CPU_LIKE: the points in which real runtimes differ. docs/cpu-backend.md has the
// table.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>

namespace hip_cpu {

// The defaults are the backend's own behaviour.
struct Imitation {
  bool is_real_runtime = false;
  int version = HIP_VERSION;

  // The last error is the status of the latest call, even hipSuccess or hipErrorNotReady.
  bool every_call_sets_last_error = false;

  // After hipStreamEndCapture has failed, the capture's streams stay as they were.
  bool failed_capture_keeps_streams = false;
  // What a global or thread-local capture forbids on streams and events that are no part of it.
  bool capture_forbids_stream_waits = false;
  bool capture_forbids_event_waits = false;
  bool relaxed_capture_forbids_memcpy = false;

  // An asynchronous copy from pageable memory to the device of up to this size is staged: the call
  // returns as soon as it has saved the data.
  size_t staged_bytes = 0;
  bool blocking_copy_is_staged = false;  // so is hipMemcpy, once earlier work has finished
  bool peer_copy_waits = true;
  bool memset_at_offset_waits = false;
  bool pool_free_waits = true;  // hipFree of memory from hipMallocAsync
  bool host_free_waits_for_all_devices = true;
  bool stream_destroy_waits = true;

  bool free_accepts_pinned = false;
  bool null_stream_has_flags = true;
  bool release_flags_combine = true;
  bool copy_3d_needs_alignment = false;
  bool launch_checks_stream_device = true;
  bool grid_threads_fit_32_bits = true;
  hipError_t wait_on_bad_stream = hipErrorContextIsDestroyed;
  hipError_t invalid_launch = hipErrorInvalidConfiguration;
  hipError_t oversized_block = hipErrorInvalidConfiguration;
  hipError_t beyond_launch_bounds = hipErrorLaunchFailure;
};

// For an observer that judges programs: the calls that ROCm accepts, and no wait that every real
// runtime leaves out.
inline Imitation like_rocm_when_observed() {
  Imitation like;
  like.capture_forbids_stream_waits = true;
  like.relaxed_capture_forbids_memcpy = true;
  like.peer_copy_waits = false;
  like.free_accepts_pinned = true;
  like.null_stream_has_flags = false;
  like.release_flags_combine = false;
  like.wait_on_bad_stream = hipErrorInvalidHandle;
  return like;
}

// What ROCm 6 and 7 have in common.
inline Imitation like_rocm() {
  Imitation like = like_rocm_when_observed();
  like.is_real_runtime = true;
  like.failed_capture_keeps_streams = true;
  like.staged_bytes = size_t{1} << 20;
  like.memset_at_offset_waits = true;
  like.host_free_waits_for_all_devices = false;
  like.copy_3d_needs_alignment = true;
  return like;
}

inline Imitation like_rocm6() {
  Imitation like = like_rocm();
  like.version = 60400000;
  like.every_call_sets_last_error = true;
  like.launch_checks_stream_device = false;
  like.oversized_block = hipErrorInvalidValue;
  return like;
}

inline Imitation like_rocm7() {
  Imitation like = like_rocm();
  like.version = 70200000;
  like.pool_free_waits = false;
  return like;
}

// CUDA 13.
inline Imitation like_cuda() {
  Imitation like;
  like.is_real_runtime = true;
  like.capture_forbids_stream_waits = true;
  like.capture_forbids_event_waits = true;
  like.staged_bytes = size_t{64} << 10;
  like.blocking_copy_is_staged = true;
  like.peer_copy_waits = false;
  like.pool_free_waits = false;
  like.stream_destroy_waits = false;
  like.grid_threads_fit_32_bits = false;
  like.invalid_launch = like.oversized_block = like.beyond_launch_bounds = hipErrorInvalidValue;
  return like;
}

}  // namespace hip_cpu
