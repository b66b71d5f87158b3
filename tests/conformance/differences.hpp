// Where ROCm 6, ROCm 7 and CUDA differ. Each case states what each runtime does, which holds
// HIP_LESSONS_CPU_LIKE to the real ones wherever the suite is run on a GPU.
#pragma once

#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "graphs.hpp"
#include "suite.hpp"

namespace suite {

CASE(before_rocm_7_every_call_sets_the_last_error) {
  const bool latest_call = runtime_is(rocm5 | rocm6);
  Stream stream;
  Gate gate;
  gate.close(stream);
  EXPECT(hipStreamQuery(stream) == hipErrorNotReady);
  EXPECT(hipGetLastError() == (latest_call ? hipErrorNotReady : hipSuccess));
  gate.open();
  EXPECT(hipSetDevice(-1) == hipErrorInvalidDevice);
  OK(hipDeviceSynchronize());
  EXPECT(hipGetLastError() == (latest_call ? hipSuccess : hipErrorInvalidDevice));
}

// HIP 7.14 resets the streams, as CUDA does.
inline bool failed_capture_keeps_streams() {
  return runtime_is(rocm6 | rocm7) && runtime_version() < 71400000;
}

CASE(on_rocm_a_stream_stays_invalid_after_an_invalidated_capture) {
  only_if(!runtime_is(rocm5 | rocm6) || runtime_version() >= 60200000);
  Stream stream;
  Pinned<int> order;
  hipGraph_t graph = nullptr;
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  EXPECT_FAILURE(hipStreamSynchronize(stream));
  EXPECT_STATUS(hipErrorStreamCaptureInvalidated, hipStreamEndCapture(stream, &graph));

  const bool invalid = failed_capture_keeps_streams();
  hipLaunchKernelGGL(append, 1, 1, 0, stream, order.data, 1);
  EXPECT_STATUS(invalid ? hipErrorStreamCaptureInvalidated : hipSuccess, hipGetLastError());
  EXPECT_STATUS(invalid ? hipErrorStreamCaptureUnsupported : hipSuccess,
                hipStreamSynchronize(stream));
  EXPECT(order[0] == (invalid ? 0 : 1));
}

CASE(on_rocm_an_unjoined_fork_leaves_the_stream_capturing) {
  only_if(!runtime_is(rocm5));
  Stream origin, side;
  Event fork;
  Pinned<int> order;
  end_with_unjoined_fork(origin, side, fork, order);
  EXPECT(capture_status(origin) == (failed_capture_keeps_streams() ? hipStreamCaptureStatusActive
                                                                   : hipStreamCaptureStatusNone));
}

// What `call` returns in the middle of a capture that it is no part of.
template <class Call>
hipError_t status_beside_capture(hipStreamCaptureMode mode, Call call) {
  Stream stream(hipStreamNonBlocking);
  hipGraph_t graph = nullptr;
  OK(hipStreamBeginCapture(stream, mode));
  const hipError_t status = call();
  EXPECT_STATUS(status == hipSuccess ? hipSuccess : hipErrorStreamCaptureInvalidated,
                hipStreamEndCapture(stream, &graph));
  if (status == hipSuccess) OK(hipGraphDestroy(graph));
  return status;
}

CASE(a_global_capture_forbids_waiting_for_other_streams) {
  only_if(!runtime_is(rocm5 | rocm6) || runtime_version() >= 60200000);
  Stream other;
  EXPECT(status_beside_capture(hipStreamCaptureModeGlobal, [&] {
           return hipStreamSynchronize(other);
         }) == (runtime_is(plain_cpu) ? hipSuccess : hipErrorStreamCaptureUnsupported));
}

CASE(on_cuda_a_global_capture_forbids_another_thread_to_query_an_event) {
  only_if(runtime_is(cuda | plain_cpu));
  Stream other;
  Event event;
  OK(hipEventRecord(event, other));
  OK(hipStreamSynchronize(other));
  const auto query_from_another_thread = [&] {
    hipError_t status = hipSuccess;
    std::thread([&] { status = hipEventQuery(event); }).join();
    return status;
  };
  EXPECT(status_beside_capture(hipStreamCaptureModeGlobal, query_from_another_thread) ==
         (runtime_is(cuda) ? hipErrorStreamCaptureUnsupported : hipSuccess));
}

CASE(on_rocm_even_a_relaxed_capture_forbids_hipMemcpy) {
  only_if(!runtime_is(rocm5));
  OnDevice<int> value;
  Pinned<int> input;
  const auto copy = [&] {
    return hipMemcpy(value.data, input.data, sizeof(int), hipMemcpyHostToDevice);
  };
  EXPECT(status_beside_capture(hipStreamCaptureModeRelaxed, copy) ==
         (runtime_is(rocm6 | rocm7) ? hipErrorStreamCaptureImplicit : hipSuccess));
}

// Whether `call` holds the host until earlier work in `stream` is done.
template <class Call>
bool waits_for(hipStream_t stream, Call call) {
  Gate gate;
  gate.close(stream);
  std::promise<void> returned;
  std::thread opener([&, has_returned = returned.get_future()] {
    has_returned.wait_for(std::chrono::seconds(1));
    gate.open();
  });
  call();
  const bool waited = gate.passed();
  returned.set_value();
  opener.join();
  return waited;
}

CASE(a_peer_copy_does_not_hold_the_host) {
  only_if(!runtime_is(rocm5));
  OnDevice<int> from, to;
  EXPECT(waits_for(nullptr, [&] { OK(hipMemcpyPeer(to.data, 0, from.data, 0, sizeof(int))); }) ==
         runtime_is(plain_cpu));
}

CASE(a_peer_copy_comes_before_later_work_on_the_other_device) {
  int devices = 0;
  OK(hipGetDeviceCount(&devices));
  only_if(devices > 1);
  OK(hipSetDevice(1));
  OnDevice<int> to;
  OK(hipSetDevice(0));
  OnDevice<int> from;
  Gate gate;
  gate.close(nullptr);
  OK(hipMemsetD32Async(from.data, 7, 1, nullptr));
  std::thread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    gate.open();
  });
  OK(hipMemcpyPeer(to.data, 1, from.data, 0, sizeof(int)));
  OK(hipSetDevice(1));
  int value = 0;
  OK(hipMemcpy(&value, to.data, sizeof value, hipMemcpyDeviceToHost));
  opener.join();
  OK(hipSetDevice(0));
  EXPECT(value == 7);
}

CASE(from_rocm_7_freeing_pool_memory_does_not_wait) {
  Stream stream(hipStreamNonBlocking), busy(hipStreamNonBlocking);
  void* pointer = nullptr;
  OK(hipMallocAsync(&pointer, 256, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(waits_for(busy, [&] { OK(hipFree(pointer)); }) == !runtime_is(rocm7 | cuda));
}

CASE(on_cuda_destroying_a_stream_does_not_wait) {
  only_if(on_cpu || runtime_is(cuda));  // ROCm promises neither
  hipStream_t stream = nullptr;
  OK(hipStreamCreate(&stream));
  EXPECT(waits_for(stream, [&] { OK(hipStreamDestroy(stream)); }) == !runtime_is(cuda));
}

CASE(a_small_pageable_source_may_be_reused_when_the_call_returns) {
  Stream stream;
  OnDevice<int> values(16);
  std::vector<int> pageable(values.count, 7);
  const bool waited = waits_for(stream, [&] {
    OK(hipMemcpyAsync(values.data, pageable.data(), 16 * sizeof(int), hipMemcpyHostToDevice,
                      stream));
    pageable.back() = 0;
  });
  EXPECT(values.read().back() == 7);
  if (on_cpu) EXPECT(waited == runtime_is(plain_cpu));  // real runtimes promise neither
}

CASE(on_rocm_a_memset_that_starts_inside_an_allocation_waits) {
  only_if(on_cpu || runtime_is(cuda));
  OnDevice<int> values(2);
  EXPECT(!waits_for(nullptr, [&] { OK(hipMemset(values.data, 0, sizeof(int))); }));
  EXPECT(waits_for(nullptr, [&] { OK(hipMemset(values.data + 1, 0, sizeof(int))); }) ==
         runtime_is(rocm6 | rocm7));
}

CASE(rocm_accepts_hipFree_of_pinned_memory) {
  only_if(!runtime_is(rocm5));
  void* pointer = nullptr;
  OK(hipHostMalloc(&pointer, 256));
  EXPECT_STATUS(runtime_is(rocm6 | rocm7) ? hipSuccess : hipErrorInvalidValue, hipFree(pointer));
  if (!runtime_is(rocm6 | rocm7)) OK(hipHostFree(pointer));
}

CASE(rocm_refuses_the_null_streams_flags_and_two_release_scopes) {
  only_if(!runtime_is(rocm5));
  const hipError_t expected = runtime_is(rocm6 | rocm7) ? hipErrorInvalidValue : hipSuccess;
  unsigned flags = 0;
  hipEvent_t event = nullptr;
  EXPECT_STATUS(expected, hipStreamGetFlags(nullptr, &flags));
  EXPECT_STATUS(expected,
                hipEventCreateWithFlags(&event, hipEventReleaseToDevice | hipEventReleaseToSystem));
}

CASE(a_block_that_is_too_large_has_two_status_codes) {
  // CUDA 12 gives hipErrorInvalidConfiguration, and ROCm 5 either.
  only_if(on_cpu || runtime_is(rocm6 | rocm7) || (runtime_is(cuda) && runtime_version() >= 13000));
  const bool bad_value = runtime_is(rocm6 | cuda);
  hipLaunchKernelGGL(append, 1, 2048, 0, nullptr, nullptr, 1);
  EXPECT_STATUS(bad_value ? hipErrorInvalidValue : hipErrorInvalidConfiguration, hipGetLastError());
}

// A real runtime may crash on the first, and hang on the second.
CASE(what_only_the_cpu_backend_survives) {
  only_if(on_cpu);
  const bool rocm = runtime_is(rocm6 | rocm7);
  const hipStream_t destroyed = Stream().handle;
  EXPECT_STATUS(rocm ? hipErrorInvalidHandle : hipErrorContextIsDestroyed,
                hipStreamWaitEvent(destroyed, Event(), 0));

  Pinned<char> on_host(8);
  OnDevice<char> on_device(8);
  hipMemcpy3DParms copy{};
  copy.srcPtr = make_hipPitchedPtr(on_host.data, 8, 8, 1);
  copy.srcPos = make_hipPos(1, 0, 0);
  copy.dstPtr = make_hipPitchedPtr(on_device.data, 8, 8, 1);
  copy.extent = make_hipExtent(4, 1, 1);
  copy.kind = hipMemcpyHostToDevice;
  EXPECT_STATUS(rocm ? hipErrorInvalidValue : hipSuccess, hipMemcpy3D(&copy));
}

}  // namespace suite
