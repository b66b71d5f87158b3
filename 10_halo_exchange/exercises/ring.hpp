// What the two harnesses of this lesson share: one step on a ring of ranks.
#pragma once

#include <mpi.h>

#include <cstddef>

#include "harness.hpp"

namespace exercise {

inline void trial(size_t n) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const size_t cells = n * ranks, first = n * rank;
  const lesson::DeviceArray<unsigned> d_from(n + 2), d_to(n + 2);
  const lesson::PinnedArray<unsigned> h_send(2), h_receive(2);
  const lesson::Stream compute(hipStreamNonBlocking), data(hipStreamNonBlocking);
  set_device_bytes(d_from, n + 2);
  set_device_bytes(d_to, n + 2);
  fill_device(d_from + 1, n, first);
  poison(h_send, 2);
  poison(h_receive, 2);

  const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  call([&] { step({d_from, d_to, n, h_send, h_receive, left, right, compute, data}); });
  expect_on_device("d_to (counted from cell 1)", d_to + 1, n, [=](size_t i) {
    const size_t at = first + i;
    return worked(input((at + cells - 1) % cells) + 2 * input(at) + 3 * input((at + 1) % cells));
  });
}

inline int run_on_ring(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = run(argc, argv, trial, 3);
  MPI_Finalize();
  return status;
}

}  // namespace exercise
