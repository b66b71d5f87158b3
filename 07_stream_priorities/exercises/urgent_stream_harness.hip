// Runs and verifies the learner's urgent_stream.hip or our solution, whichever is on the include
// path.
#include <urgent_stream.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const lesson::PinnedArray<unsigned> h_answer(n);
  const lesson::DeviceArray<unsigned> d_request(n);
  fill_device(d_request, n);
  poison(h_answer, n);
  const hipStream_t urgent = create_urgent_stream();
  if (!expect(urgent != nullptr, "create_urgent_stream() returned the default (null) stream."))
    return;
  int priority = 0;
  HIP_CHECK(hipStreamGetPriority(urgent, &priority));
  expect(priority == lesson::high_priority(),
         "The stream does not have the device's highest priority, which is the smallest number.");
  call([&] {
    queue_earlier_work(nullptr);
    answer(d_request, h_answer, n, urgent);
  });
  expect_values("h_answer", h_answer, n, worked_input);
  HIP_CHECK(hipStreamDestroy(urgent));
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
