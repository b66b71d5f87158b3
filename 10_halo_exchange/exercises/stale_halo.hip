// Wrong where two ranks meet.
//
// The ranks form a ring, and each owns n cells of it. step() updates the interior in one stream
// while the halo, one cell from the rank on either side, is exchanged in another. Its caller waits
// for both streams. The interior is always right, but the cells where two ranks meet often are
// not.
//
// There are two mistakes. Find and fix both. The exchange must still overlap the interior's
// kernel.
#include <hip/hip_runtime.h>
#include <mpi.h>

#include <cstddef>

#include "hip_utils.hpp"

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

struct Slab {
  unsigned *d_from, *d_to;       // cells 1 to n are this rank's; cells 0 and n + 1 are the halo
  size_t n;                      // 3 or more
  unsigned *h_send, *h_receive;  // page-locked; [0] is the left side's, and [1] the right's
  int left, right;               // the neighbours' ranks
  hipStream_t compute, data;     // both non-blocking
};

__global__ void update(const unsigned* from, unsigned* to, size_t first, size_t count) {
  const size_t i = first + size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < first + count) to[i] = work(from[i - 1] + 2 * from[i] + 3 * from[i + 1]);
}

// Queues the update of `count` cells, from cell `first` on.
void launch(const Slab& s, size_t first, size_t count, hipStream_t stream) {
  const unsigned blocks = lesson::blocks_for(count, 256);
  update<<<blocks, 256, 0, stream>>>(s.d_from, s.d_to, first, count);
  HIP_CHECK_LAUNCH();
}

void copy_cell(unsigned* to, const unsigned* from, hipMemcpyKind kind, hipStream_t stream) {
  HIP_CHECK(hipMemcpyAsync(to, from, sizeof(unsigned), kind, stream));
}

// Sends h_send, and returns when h_receive is filled.
void swap_with_neighbours(const Slab& s) {
  MPI_Sendrecv(&s.h_send[0], 1, MPI_UNSIGNED, s.left, 0, &s.h_receive[1], 1, MPI_UNSIGNED, s.right,
               0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&s.h_send[1], 1, MPI_UNSIGNED, s.right, 1, &s.h_receive[0], 1, MPI_UNSIGNED, s.left,
               1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void step(const Slab& s) {
  launch(s, 2, s.n - 2, s.compute);

  copy_cell(&s.h_send[0], &s.d_from[1], hipMemcpyDeviceToHost, s.data);
  copy_cell(&s.h_send[1], &s.d_from[s.n], hipMemcpyDeviceToHost, s.data);
#ifndef STARTER
  // MPI knows nothing of streams: it would send h_send before the cells had arrived there.
  HIP_CHECK(hipStreamSynchronize(s.data));
#endif
  swap_with_neighbours(s);
  copy_cell(&s.d_from[0], &s.h_receive[0], hipMemcpyHostToDevice, s.data);
  copy_cell(&s.d_from[s.n + 1], &s.h_receive[1], hipMemcpyHostToDevice, s.data);

#ifdef STARTER
  launch(s, 1, 1, s.compute);
  launch(s, s.n, 1, s.compute);
#else
  // The edges read the halo, so they follow its upload in the same stream.
  launch(s, 1, 1, s.data);
  launch(s, s.n, 1, s.data);
#endif
}
