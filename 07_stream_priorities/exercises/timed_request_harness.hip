// Runs and verifies the learner's timed_request.hip or our solution, whichever is on the include
// path.
#include <timed_request.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::PinnedArray<unsigned> h_request(n);
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream bulk, urgent(hipStreamNonBlocking, lesson::high_priority());
  const lesson::Event start(hipEventDefault), stop(hipEventDefault);
  fill(h_request, n);
  set_device_bytes(d_data, n);
  float returned_ms = -1, between_ms = -1;
  call([&] {
    queue_earlier_work(bulk);
    returned_ms = timed_request(h_request, d_data, n, urgent, start, stop);
  });
  expect_on_device("d_data", d_data, n, worked_input);
  // Two readings of one interval are equal, however long it was.
  HIP_CHECK(hipEventElapsedTime(&between_ms, start, stop));
  expect(returned_ms == between_ms, "timed_request() did not return the time from start to stop.");
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
