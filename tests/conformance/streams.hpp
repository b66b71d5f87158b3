// Ordering within and between streams, host waits, priorities and host threads.
#pragma once

#include "suite.hpp"

namespace suite {

CASE(a_launch_returns_at_once_and_a_stream_keeps_its_order) {
  Stream stream;
  Pinned<int> order;
  Gate gate;
  gate.close(stream);
  for (int digit = 1; digit <= 5; ++digit) queue_digit(stream, order, digit);
  linger();
  EXPECT(load_flag(order.data) == 0);
  EXPECT_STATUS(hipErrorNotReady, hipStreamQuery(stream));
  gate.open();
  OK(hipStreamSynchronize(stream));
  OK(hipStreamQuery(stream));
  EXPECT(order[0] == 12345);
}

// Holds `first`, queues 1 in it and 2 in `second`, and gives the order in which they ran.
inline int order_of(hipStream_t first, hipStream_t second, bool expect_overtaking) {
  Pinned<int> order;
  Gate gate;
  gate.close(first);
  queue_digit(first, order, 1);
  queue_digit(second, order, 2);
  if (expect_overtaking) OK(hipStreamSynchronize(second));
  linger();
  gate.open();
  OK(hipDeviceSynchronize());
  return order[0];
}

CASE(created_streams_do_not_wait_for_each_other) {
  EXPECT(order_of(Stream(), Stream(), true) == 21);
}

CASE(the_null_stream_and_blocking_streams_wait_for_each_other) {
  Stream blocking;
  EXPECT(order_of(blocking, nullptr, false) == 12);
  EXPECT(order_of(nullptr, blocking, false) == 12);
  EXPECT(order_of(hipStreamPerThread, nullptr, false) == 12);
  EXPECT(order_of(nullptr, hipStreamPerThread, false) == 12);
}

CASE(the_null_stream_and_non_blocking_streams_do_not) {
  Stream non_blocking(hipStreamNonBlocking);
  EXPECT(order_of(non_blocking, nullptr, true) == 21);
  EXPECT(order_of(nullptr, non_blocking, true) == 21);
}

CASE(null_stream_work_orders_the_blocking_streams_around_it) {
  Stream before, after;
  Pinned<int> order;
  Gate gate;
  gate.close(before);
  queue_digit(before, order, 1);
  queue_digit(nullptr, order, 2);
  queue_digit(after, order, 3);
  linger();
  gate.open();
  OK(hipStreamSynchronize(after));
  EXPECT(order[0] == 123);
}

CASE(synchronising_the_null_stream_covers_blocking_streams) {
  Stream blocking;
  Gate gate;
  gate.close(blocking);
  gate.open_soon();
  OK(hipStreamSynchronize(nullptr));
  EXPECT(gate.passed());
}

CASE(synchronising_the_device_covers_non_blocking_streams) {
  Stream stream(hipStreamNonBlocking);
  Gate gate;
  gate.close(stream);
  gate.open_soon();
  OK(hipDeviceSynchronize());
  EXPECT(gate.passed());
}

CASE(a_destroyed_stream_finishes_its_work) {
  Pinned<int> order;
  Gate gate;
  {
    Stream stream;
    gate.close(stream);
    queue_digit(stream, order, 7);
    gate.open_soon();
  }
  OK(hipDeviceSynchronize());
  EXPECT(order[0] == 7);
}

CASE(streams_report_their_flags_and_clamped_priorities) {
  int least = 0, greatest = 0, priority = 0;
  unsigned flags = 0;
  OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT(greatest <= 0 && 0 <= least);
  Stream urgent(hipStreamNonBlocking, greatest - 100), idle(hipStreamDefault, least + 100);
  OK(hipStreamGetPriority(urgent, &priority));
  EXPECT(priority == greatest);
  OK(hipStreamGetPriority(idle, &priority));
  EXPECT(priority == least);
  OK(hipStreamGetFlags(urgent, &flags));
  EXPECT(flags == hipStreamNonBlocking);
  OK(hipStreamGetFlags(idle, &flags));
  EXPECT(flags == hipStreamDefault);
}

CASE(a_callback_runs_in_stream_order_and_holds_its_stream) {
  Stream stream;
  Pinned<int> order;
  const auto callback = [](hipStream_t, hipError_t status, void* number) {
    linger();
    auto* digits = static_cast<int*>(number);
    store_flag(digits, load_flag(digits) * 10 + (status == hipSuccess ? 2 : 9));
  };
  queue_digit(stream, order, 1);
  OK(hipStreamAddCallback(stream, callback, order.data, 0));
  queue_digit(stream, order, 3);
  OK(hipStreamSynchronize(stream));
  EXPECT(order[0] == 123);
}

CASE(each_host_thread_has_its_own_per_thread_stream) {
  Pinned<int> order;
  Gate gate;
  gate.close(hipStreamPerThread);
  queue_digit(hipStreamPerThread, order, 1);
  std::thread other([&] {
    queue_digit(hipStreamPerThread, order, 2);
    OK(hipStreamSynchronize(hipStreamPerThread));
    gate.open();  // before this thread ends, which destroys its stream
  });
  other.join();
  OK(hipStreamSynchronize(hipStreamPerThread));
  EXPECT(order[0] == 21);
}

static __global__ void count_up(int* counter) { *counter += 1; }

CASE(host_threads_may_share_a_stream_and_make_their_own) {
  constexpr int rounds = 100;
  Stream common;
  OnDevice<int> total;
  const auto work = [&] {
    Stream own;
    Event done;
    OnDevice<int> counter;
    for (int i = 0; i < rounds; ++i) {
      LAUNCH(count_up, 1, 1, 0, own, counter.data);
      OK(hipEventRecord(done, own));
      OK(hipStreamWaitEvent(common, done, 0));
      LAUNCH(count_up, 1, 1, 0, common, total.data);
    }
    EXPECT(counter.read()[0] == rounds);
  };
  std::thread threads[] = {std::thread(work), std::thread(work), std::thread(work)};
  for (std::thread& thread : threads) thread.join();
  EXPECT(total.read()[0] == 3 * rounds);
}

CASE(the_current_device_belongs_to_the_host_thread) {
  int count = 0, device = -1;
  OK(hipGetDeviceCount(&count));
  OK(hipSetDevice(count - 1));
  std::thread([&] { OK(hipGetDevice(&device)); }).join();
  EXPECT(device == 0);
  OK(hipGetDevice(&device));
  EXPECT(device == count - 1);
  OK(hipSetDevice(0));
}

}  // namespace suite
