// Runs and verifies the learner's double_buffer.hip or our solution, whichever is on the include
// path.
#include <double_buffer.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

void trial(size_t n) {
  const size_t batch_count = 5 + n % 3;
  const lesson::PinnedArray<unsigned> h_batches(batch_count * n);
  const lesson::DeviceArray<unsigned> d_even(n), d_odd(n), d_sums(n);
  unsigned* const d_buffers[] = {d_even, d_odd};
  const lesson::Stream upload, compute;
  fill(h_batches, batch_count * n);
  for (unsigned* d_buffer : d_buffers) set_device_bytes(d_buffer, n);
  set_device_bytes(d_sums, n, 0);
  call([&] { double_buffer(h_batches, batch_count, n, d_buffers, d_sums, upload, compute); });
  expect_on_device("d_sums", d_sums, n, [=](size_t i) {
    unsigned sum = 0;
    for (size_t batch = 0; batch < batch_count; ++batch) sum += worked_input(batch * n + i);
    return sum;
  });
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
