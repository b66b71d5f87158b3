// Stream capture, replay, and what a capture forbids.
#pragma once

#include "suite.hpp"

namespace suite {

// Ends the capture in `stream`, and instantiates it.
inline hipGraphExec_t finish_capture(hipStream_t stream, size_t expected_nodes) {
  hipGraph_t graph = nullptr;
  hipGraphExec_t executable = nullptr;
  size_t nodes = 0;
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphGetNodes(graph, nullptr, &nodes));
  EXPECT(nodes == expected_nodes);
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  OK(hipGraphDestroy(graph));
  return executable;
}

inline hipStreamCaptureStatus capture_status(hipStream_t stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  OK(hipStreamIsCapturing(stream, &status));
  return status;
}

CASE(captured_work_runs_at_each_replay_and_not_before) {
  Stream stream, other;
  Pinned<int> order, input, output;
  OnDevice<int> value;
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  EXPECT(capture_status(stream) == hipStreamCaptureStatusActive);
  queue_digit(stream, order, 1);
  OK(hipMemcpyAsync(value.data, input.data, sizeof(int), hipMemcpyHostToDevice, stream));
  OK(hipMemcpyAsync(output.data, value.data, sizeof(int), hipMemcpyDeviceToHost, stream));
  queue_digit(stream, order, 2);
  const hipGraphExec_t executable = finish_capture(stream, 4);
  EXPECT(capture_status(stream) == hipStreamCaptureStatusNone);
  OK(hipDeviceSynchronize());
  EXPECT(order[0] == 0);

  input[0] = 8;
  OK(hipGraphLaunch(executable, other));
  queue_digit(other, order, 3);
  OK(hipGraphLaunch(executable, other));
  OK(hipStreamSynchronize(other));
  EXPECT(order[0] == 12312 && output[0] == 8);
  OK(hipGraphExecDestroy(executable));
}

CASE(a_captured_fork_and_join_keep_their_order) {
  Stream origin, side;
  Event fork(hipEventDisableTiming), join(hipEventDisableTiming);
  Pinned<int> order, beside;
  Gate gate;
  OK(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
  queue_digit(origin, order, 2);
  OK(hipEventRecord(fork, origin));
  OK(hipStreamWaitEvent(side, fork, 0));
  EXPECT(capture_status(side) == hipStreamCaptureStatusActive);
  gate.close(side);
  queue_digit(side, order, 3);
  queue_digit(origin, beside, 7);
  OK(hipEventRecord(join, side));
  OK(hipStreamWaitEvent(origin, join, 0));
  queue_digit(origin, order, 4);
  const hipGraphExec_t executable = finish_capture(origin, 5);

  queue_digit(origin, order, 1);
  OK(hipGraphLaunch(executable, origin));
  OK(hipGraphLaunch(executable, origin));
  gate.open_soon();
  OK(hipStreamSynchronize(origin));
  EXPECT(order[0] == 1234234 && beside[0] == 77);
  OK(hipGraphExecDestroy(executable));
}

CASE(the_null_stream_cannot_be_captured_and_no_stream_twice) {
  Stream stream;
  EXPECT_STATUS(hipErrorStreamCaptureUnsupported,
                hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  EXPECT_STATUS(hipErrorIllegalState, hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  hipGraph_t graph = nullptr;
  // Whether the second attempt invalidates the capture is not documented.
  if (hipStreamEndCapture(stream, &graph) == hipSuccess) OK(hipGraphDestroy(graph));
  (void)hipGetLastError();
}

inline void end_with_unjoined_fork(hipStream_t origin, hipStream_t side, hipEvent_t fork,
                                   const Pinned<int>& order) {
  hipGraph_t graph = nullptr;
  OK(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
  queue_digit(origin, order, 1);
  OK(hipEventRecord(fork, origin));
  OK(hipStreamWaitEvent(side, fork, 0));
  queue_digit(side, order, 2);
  EXPECT_STATUS(hipErrorStreamCaptureUnjoined, hipStreamEndCapture(origin, &graph));
}

CASE(a_fork_must_be_joined) {
  Stream origin, side;
  Event fork;
  Pinned<int> order;
  end_with_unjoined_fork(origin, side, fork, order);
}

// On ROCm the stream is of no further use, but it can be destroyed and replaced.
CASE(a_forbidden_call_invalidates_the_capture_and_a_new_stream_works) {
  only_if(!runtime_is(rocm5 | rocm6) || runtime_version() >= 60200000);
  OnDevice<int> value;
  Pinned<int> order;
  const auto expect_forbidden = [&](hipError_t error, auto call) {
    Stream stream;
    hipGraph_t graph = nullptr;
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    queue_digit(stream, order, 9);
    EXPECT_STATUS(error, call(stream.handle));
    EXPECT_STATUS(hipErrorStreamCaptureInvalidated, hipStreamEndCapture(stream, &graph));
  };
  void* pointer = nullptr;
  expect_forbidden(hipErrorStreamCaptureUnsupported,
                   [&](hipStream_t) { return hipMalloc(&pointer, 256); });
  expect_forbidden(hipErrorStreamCaptureUnsupported, hipStreamSynchronize);
  expect_forbidden(hipErrorStreamCaptureImplicit, [&](hipStream_t) {
    return hipMemcpy(value.data, order.data, sizeof(int), hipMemcpyHostToDevice);
  });
  Stream replacement;
  queue_digit(replacement, order, 1);
  OK(hipStreamSynchronize(replacement));
  EXPECT(order[0] == 1);
}

#if HIP_VERSION_MAJOR >= 6
CASE(a_host_function_can_be_captured) {
  Stream stream;
  int calls = 0;
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  OK(hipLaunchHostFunc(
      stream, [](void* count) { ++*static_cast<int*>(count); }, &calls));
  const hipGraphExec_t executable = finish_capture(stream, 1);
  for (int i = 0; i < 3; ++i) OK(hipGraphLaunch(executable, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(calls == 3);
  OK(hipGraphExecDestroy(executable));
}
#endif

}  // namespace suite
