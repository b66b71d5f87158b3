// Waits that do wait in some rounds of a loop, and a query, each with an unrecorded event.
#include "../corpus.hpp"

CORPUS_CASE {
  Stream first, second;
  Event swapped, done[2], polled;
  for (Event& own : done) {
    if (fixed) HIP_CHECK(hipEventRecord(swapped, first));
    HIP_CHECK(hipStreamWaitEvent(second, swapped, 0));      // <- idle-wait
    if (!fixed) HIP_CHECK(hipEventRecord(swapped, first));  // <- note
    HIP_CHECK(hipEventRecord(fixed ? own : done[0], first));
    HIP_CHECK(hipEventSynchronize(own));  // <- idle-wait
  }
  if (fixed) HIP_CHECK(hipEventRecord(polled, first));
  while (hipEventQuery(polled) == hipErrorNotReady) std::this_thread::yield();  // <- idle-wait
  return true;
}
