// Events: recording, waiting and timing.
#pragma once

#include "suite.hpp"

namespace suite {

CASE(an_event_that_was_never_recorded_holds_nothing_up) {
  Stream stream;
  Event event;
  Pinned<int> order;
  OK(hipEventQuery(event));
  OK(hipEventSynchronize(event));
  OK(hipStreamWaitEvent(stream, event, 0));
  queue_digit(stream, order, 1);
  OK(hipStreamSynchronize(stream));
  EXPECT(order[0] == 1);
}

CASE(an_event_is_pending_until_its_stream_reaches_it) {
  Stream stream;
  Event start, stop;
  Gate gate;
  float elapsed_ms = -1;
  OK(hipEventRecord(start, stream));
  gate.close(stream);
  OK(hipEventRecord(stop, stream));
  EXPECT_STATUS(hipErrorNotReady, hipEventQuery(stop));
  EXPECT_STATUS(hipErrorNotReady, hipEventElapsedTime(&elapsed_ms, start, stop));
  gate.open_soon();
  OK(hipEventSynchronize(stop));
  EXPECT(gate.passed());
  OK(hipEventQuery(stop));
  OK(hipEventElapsedTime(&elapsed_ms, start, stop));
  EXPECT(elapsed_ms > 0);
}

CASE(an_event_is_stamped_when_it_is_reached_not_when_it_is_recorded) {
  Stream held, other;
  Event recorded_first, reached_first;
  Gate gate;
  gate.close(held);
  OK(hipEventRecord(recorded_first, held));
  OK(hipEventRecord(reached_first, other));
  OK(hipEventSynchronize(reached_first));
  gate.open_soon();
  OK(hipEventSynchronize(recorded_first));
  float elapsed_ms = -1;
  OK(hipEventElapsedTime(&elapsed_ms, reached_first, recorded_first));
  EXPECT(elapsed_ms > 0);
}

CASE(a_chain_of_events_orders_streams_while_the_host_goes_on) {
  Stream a(hipStreamNonBlocking), b(hipStreamNonBlocking), c(hipStreamNonBlocking);
  Event a_done(hipEventDisableTiming), b_done(hipEventDisableTiming);
  Pinned<int> order;
  Gate gate;
  gate.close(a);
  queue_digit(a, order, 1);
  OK(hipEventRecord(a_done, a));
  OK(hipStreamWaitEvent(b, a_done, 0));
  queue_digit(b, order, 2);
  OK(hipEventRecord(b_done, b));
  OK(hipStreamWaitEvent(c, b_done, 0));
  queue_digit(c, order, 3);
  linger();
  EXPECT(load_flag(order.data) == 0);
  gate.open();
  OK(hipStreamSynchronize(c));
  EXPECT(order[0] == 123);
}

CASE(an_event_does_not_cover_what_follows_it) {
  Stream producer, consumer;
  Event event;
  Pinned<int> order;
  Gate gate;
  queue_digit(producer, order, 1);
  OK(hipEventRecord(event, producer));
  gate.close(producer);
  OK(hipStreamWaitEvent(consumer, event, 0));
  queue_digit(consumer, order, 2);
  OK(hipStreamSynchronize(consumer));
  EXPECT(order[0] == 12 && !gate.passed());
}

CASE(a_queued_wait_keeps_its_record_when_the_event_is_reused_or_destroyed) {
  Stream held, waiting, idle;
  Pinned<int> order;
  Gate gate;
  gate.close(held);
  queue_digit(held, order, 1);
  {
    Event event(hipEventDisableTiming);
    OK(hipEventRecord(event, held));
    OK(hipStreamWaitEvent(waiting, event, 0));
    OK(hipEventRecord(event, idle));
    queue_digit(waiting, order, 2);
    linger();
    gate.open_soon();
  }
  OK(hipStreamSynchronize(waiting));
  EXPECT(order[0] == 12);
}

CASE(an_event_in_the_null_stream_waits_for_blocking_streams) {
  Stream blocking;
  Event event;
  Gate gate;
  gate.close(blocking);
  OK(hipEventRecord(event, nullptr));
  gate.open_soon();
  OK(hipEventSynchronize(event));
  EXPECT(gate.passed());
}

CASE(elapsed_time_needs_two_recorded_timing_events) {
  Event recorded, unrecorded, untimed(hipEventDisableTiming);
  float elapsed_ms = 0;
  OK(hipEventRecord(recorded, nullptr));
  OK(hipEventRecord(untimed, nullptr));
  OK(hipDeviceSynchronize());
  EXPECT_STATUS(hipErrorInvalidHandle, hipEventElapsedTime(&elapsed_ms, recorded, unrecorded));
  EXPECT_STATUS(hipErrorInvalidHandle, hipEventElapsedTime(&elapsed_ms, recorded, untimed));
  EXPECT_STATUS(hipErrorInvalidValue, hipEventElapsedTime(nullptr, recorded, recorded));
}

}  // namespace suite
