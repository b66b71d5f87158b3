// Hide the exchange.
//
// The ranks form a ring, and each owns n cells of it. A cell's new value needs its two neighbours,
// so cells 1 and n need the halo: one cell from the rank on either side. step() must update all n
// cells, with the interior being computed while the halo is downloaded, exchanged and uploaded.
// Its caller waits for both streams. Fill the four gaps.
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
  // GAP 1: queue the cells that need no halo.
#ifndef STARTER
  launch(s, 2, s.n - 2, s.compute);
#endif

  // GAP 2: bring cells 1 and n of d_from to h_send[0] and h_send[1].
#ifndef STARTER
  copy_cell(&s.h_send[0], &s.d_from[1], hipMemcpyDeviceToHost, s.data);
  copy_cell(&s.h_send[1], &s.d_from[s.n], hipMemcpyDeviceToHost, s.data);
  HIP_CHECK(hipStreamSynchronize(s.data));  // MPI knows nothing of streams
#endif

  swap_with_neighbours(s);

  // GAP 3: put h_receive[0] and h_receive[1] into cells 0 and n + 1 of d_from.
#ifndef STARTER
  copy_cell(&s.d_from[0], &s.h_receive[0], hipMemcpyHostToDevice, s.data);
  copy_cell(&s.d_from[s.n + 1], &s.h_receive[1], hipMemcpyHostToDevice, s.data);
#endif

  // GAP 4: queue cells 1 and n.
#ifndef STARTER
  launch(s, 1, 1, s.data);
  launch(s, s.n, 1, s.data);
#endif
}
