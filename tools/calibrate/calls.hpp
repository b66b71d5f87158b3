// What calls cost the host, and what small operations cost the device.
#pragma once

#include "timing.hpp"

namespace calibrate {

inline void copy_page(const Bench& b, hipMemcpyKind direction, int stream = 0) {
  const bool up = direction == hipMemcpyHostToDevice;
  HIP_CHECK(hipMemcpyAsync(up ? b.d_a : b.h_b, up ? b.h_a : b.d_a, Curve::bytes_at(0), direction,
                           b.streams[stream]));
}

inline void measure_calls(const Bench& b, Profile& p) {
  hipStream_t stream = b.streams[0], created[8];
  hipEvent_t event = nullptr;
  HIP_CHECK(hipEventCreate(&event));
  int device = 0;
  p.launch_call_us = each_on_host_us(600, [&](int k) { launch_nothing(b.streams[k % 3]); });
  p.copy_call_us = each_on_host_us(100, [&](int) { copy_page(b, hipMemcpyHostToDevice); });
  p.record_call_us = each_on_host_us(100, [&](int) { HIP_CHECK(hipEventRecord(event, stream)); });
  const auto hand_on = [&](int k) {  // a launch and a copy in turn, round the streams
    if (k % 2 == 0) launch_nothing(b.streams[k % 3]);
    if (k % 2 == 1) copy_page(b, hipMemcpyHostToDevice, k % 3);
    chain(b.streams[k % 3], b.streams[(k + 1) % 3]);
  };
  p.wait_event_call_us =
      (each_on_host_us(150, hand_on) - (p.launch_call_us + p.copy_call_us) / 2) / 2;
  p.synchronize_call_us =
      each_on_host_us(100, [&](int) { HIP_CHECK(hipStreamSynchronize(stream)); });
  p.other_call_us = each_on_host_us(1000, [&](int) { HIP_CHECK(hipGetDevice(&device)); });
  p.query_call_us = median([&] {
    hold_up(b, stream);
    const lesson::HostTimer timer;
    for (int k = 0; k < 100; ++k) (void)hipStreamQuery(stream);
    const double each_us = 10 * timer.elapsed_ms();
    HIP_CHECK(hipStreamSynchronize(stream));
    return each_us;
  });
  p.create_stream_call_us = median([&] {
    const double all_us = host_us([&] {
      for (hipStream_t& each : created) HIP_CHECK(hipStreamCreate(&each));
    });
    for (hipStream_t each : created) HIP_CHECK(hipStreamDestroy(each));
    return all_us / std::size(created);
  });
  HIP_CHECK(hipEventDestroy(event));
}

// Needs the calls and the copies.
inline void measure_small_operations(const Bench& b, Profile& p) {
  hipStream_t stream = b.streams[0];
  hipEvent_t event = nullptr;
  HIP_CHECK(hipEventCreate(&event));
  const auto beside_kernel_us = [&](const auto& more) {
    const auto both = [&](int) {
      launch_nothing(stream);
      more();
    };
    return each_on_device_us(b, 60, both) - p.kernel_us;
  };
  const auto round_trip_us = [&](const auto& queue) {
    const auto trip = [&](int) {
      queue();
      HIP_CHECK(hipStreamSynchronize(stream));
    };
    return each_on_host_us(100, trip) - p.synchronize_call_us;
  };
  const auto up_and_down = [&] {
    copy_page(b, hipMemcpyDeviceToHost);
    copy_page(b, hipMemcpyHostToDevice);
  };
  const auto to_other_stream_and_back = [&] {
    chain(stream, b.streams[1]);
    launch_nothing(b.streams[1]);
    chain(b.streams[1], stream);
  };
  const auto call_back = [&] {
    HIP_CHECK(hipStreamAddCallback(
        stream, [](hipStream_t, hipError_t, void*) {}, nullptr, 0));
  };

  p.kernel_us = each_on_device_us(b, 200, [&](int) { launch_nothing(stream); });
  p.record_us = beside_kernel_us([&] { HIP_CHECK(hipEventRecord(event, stream)); });
  p.change_engine_us = (beside_kernel_us(up_and_down) - p.upload_us(0) - p.download_us(0)) / 3;
  p.change_stream_us = (beside_kernel_us(to_other_stream_and_back) - p.kernel_us) / 2;
  const auto copy_and_signal = [&](int) {
    copy_page(b, hipMemcpyHostToDevice);
    chain(stream, b.streams[1]);
  };
  p.event_after_copy_us = each_on_device_us(b, 100, copy_and_signal) - p.upload_us(0);
  p.callback_us = beside_kernel_us(call_back) - 2 * p.change_engine_us;
  p.kernel_delay_us =
      round_trip_us([&] { launch_nothing(stream); }) - p.launch_call_us - p.kernel_us;
  p.copy_delay_us =
      round_trip_us([&] { copy_page(b, hipMemcpyHostToDevice); }) - p.copy_call_us - p.upload_us(0);
  HIP_CHECK(hipEventDestroy(event));
}

// Three branches of `length` empty kernels each.
inline hipGraphExec_t make_graph(const Bench& b, int length) {
  // Before ROCm 5.5 a forked stream stays in capture mode, so these two serve only once.
  hipStream_t branches[3] = {b.streams[0]};
  for (int k : {1, 2}) HIP_CHECK(hipStreamCreateWithFlags(&branches[k], hipStreamNonBlocking));
  hipGraph_t graph = nullptr;
  hipGraphExec_t executable = nullptr;
  HIP_CHECK(hipStreamBeginCapture(branches[0], hipStreamCaptureModeGlobal));
  launch_nothing(branches[0]);
  for (int k : {1, 2}) chain(branches[0], branches[k]);
  for (int k = 0; k < 3 * length; ++k) launch_nothing(branches[k % 3]);
  for (int k : {1, 2}) chain(branches[k], branches[0]);
  HIP_CHECK(hipStreamEndCapture(branches[0], &graph));
  HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  HIP_CHECK(hipGraphDestroy(graph));
  for (int k : {1, 2}) HIP_CHECK(hipStreamDestroy(branches[k]));
  return executable;
}

// A short graph and a long one tell what a launch costs, and what each node adds.
inline void measure_graphs(const Bench& b, Profile& p) {
  constexpr int lengths[2] = {4, 200}, more = lengths[1] - lengths[0];
  double making_us[2], call_us[2], running_us[2];
  for (int k : {0, 1}) {
    hipGraphExec_t executable = nullptr;
    making_us[k] = median([&] {
      if (executable != nullptr) HIP_CHECK(hipGraphExecDestroy(executable));
      return host_us([&] { executable = make_graph(b, lengths[k]); });
    });
    const auto launch = [&](int) { HIP_CHECK(hipGraphLaunch(executable, b.streams[0])); };
    call_us[k] = each_on_host_us(1, launch);
    running_us[k] = each_on_device_us(b, 1, launch);
    HIP_CHECK(hipGraphExecDestroy(executable));
  }
  p.capture_node_us = (making_us[1] - making_us[0]) / (3 * more);
  p.graph_node_call_us = (call_us[1] - call_us[0]) / (3 * more);
  p.graph_call_us = call_us[0] - 3 * lengths[0] * p.graph_node_call_us;
  p.graph_node_us = (running_us[1] - running_us[0]) / more;
}

}  // namespace calibrate
