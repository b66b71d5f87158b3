// A ring of ranks passes on a halo. The argument names the wait to leave out, if any; each mark
// gives that argument, and the finding that it must bring.
#include <mpi.h>

#include <string>

#include "owners.hpp"

constexpr int n = 64;

__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }

// Sends the first column of a matrix while the second is being downloaded, which is no mistake.
void send_column(int* matrix, const int* d_data, int next, int previous) {
  MPI_Datatype column;
  MPI_Type_vector(n / 2, 1, 2, MPI_INT, &column);
  MPI_Type_commit(&column);
  int received[n / 2];
  HIP_CHECK(hipMemcpy2DAsync(matrix + 1, 8, d_data, 4, 4, n / 2, hipMemcpyDeviceToHost, nullptr));
  MPI_Sendrecv(matrix, 1, column, next, 2, received, n / 2, MPI_INT, previous, 2, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Type_free(&column);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const std::string skip = argc > 1 ? argv[1] : "";
  int rank = 0, ranks = 0;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
  const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
  const size_t bytes = n * sizeof(int);
  constexpr hipMemcpyKind any = hipMemcpyDefault;
  lesson::PinnedArray<int> out(n), in(n);
  lesson::DeviceArray<int> d_out(n), d_in(n);
  lesson::Stream stream;
  MPI_Request arrival, departure;

  MPI_Irecv(in, n, MPI_INT, previous, 0, world, &arrival);
  fill<<<1, n, 0, stream>>>(d_out, rank);
  HIP_CHECK(hipMemcpyAsync(out, d_out, bytes, any, stream));
  if (skip != "download" || rank + 1 != ranks) HIP_CHECK(hipStreamSynchronize(stream));
  MPI_Isend(out, n, MPI_INT, next, 0, world, &departure);  // download: host-read-before-wait
  if (skip != "receive") MPI_Wait(&arrival, MPI_STATUS_IGNORE);
  HIP_CHECK(hipMemcpyAsync(d_in, in, bytes, any, stream));  // receive: mpi-buffer-in-use
  MPI_Wait(&arrival, MPI_STATUS_IGNORE);
  if (skip != "upload") HIP_CHECK(hipStreamSynchronize(stream));
  MPI_Bcast(in, n, MPI_INT, 0, world);  // upload: host-write-before-wait
  HIP_CHECK(hipStreamSynchronize(stream));
  if (skip != "send") MPI_Wait(&departure, MPI_STATUS_IGNORE);
  out[0] = 0;  // send: mpi-buffer-in-use
  MPI_Wait(&departure, MPI_STATUS_IGNORE);

  send_column(out, d_out, next, previous);
  HIP_CHECK(hipDeviceSynchronize());
  const bool right = in[0] == ranks - 1;
  MPI_Finalize();
  return right ? 0 : 1;
}
