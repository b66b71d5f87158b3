// Runs and verifies the learner's stream_in.hip or our solution, whichever is on the include path.
#include <stream_in.hip>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

size_t piece_for(size_t n) { return n / 8 + 1; }

void trial(size_t n) {
  const lesson::DeviceArray<unsigned> d_data(n);
  const lesson::Stream stream;
  set_device_bytes(d_data, n);
  call([&] { stream_in(d_data, n, piece_for(n), stream); });
  expect_on_device("d_data", d_data, n, input);
}

}  // namespace exercise

void read_piece(unsigned* h_buffer, size_t first, size_t count) {
  const size_t n = exercise::session.n;
  exercise::expect(count <= exercise::piece_for(n), "More than one piece was read at once.");
  exercise::expect(first + count <= n, "read_piece() was asked to read past the file's end.");
  exercise::mark_host_work();
  exercise::fill(h_buffer, count, first);
}

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
