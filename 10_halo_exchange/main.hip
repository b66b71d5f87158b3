// Lesson 10: hide an MPI halo exchange behind a kernel.
//
// Each rank owns a slab of a grid's rows. To update its first and last row it needs one row from
// each neighbour, the halo. The rows in between need none, so they can be computed meanwhile.
#include <hip/hip_runtime.h>
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "lesson.hpp"
#include "mpi_run.hpp"

namespace {

const char* const usage = R"(Smooths a grid that is split among MPI ranks, and hides the exchange.
  --size BYTES           size of the whole grid (256M, or 4M without a GPU)
  --columns 1..16777216  cells in a row (32768, or 1024 without a GPU)
  --steps 1..100000      smoothing steps (4)
  --repeat 1..100000     timed runs, after one warm-up (5, or 3 without a GPU)
  --timeline FILE        write the timeline as FILE.svg, or FILE.json for Perfetto)";

constexpr unsigned block_size = 256, rows_per_block = 4, max_blocks_y = 65535;

// The mean of a cell and its four neighbours. The grid wraps around in both directions.
__host__ __device__ float mean(const float* above, const float* row, const float* below, int x,
                               int columns) {
  const float left = row[x == 0 ? columns - 1 : x - 1], right = row[x + 1 == columns ? 0 : x + 1];
  return (above[x] + left + row[x] + right + below[x]) * 0.2f;
}

// Updates `count` rows: `first`, `first + stride`, and so on.
__global__ void smooth(const float* from, float* to, int columns, size_t first, size_t count,
                       size_t stride) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  for (size_t k = blockIdx.y; k < count && x < columns; k += gridDim.y) {
    const size_t at = (first + k * stride) * columns;
    to[at + x] = mean(from + at - columns, from + at, from + at + columns, x, columns);
  }
}

// This rank's part. On the device it is rows 1 to `rows`; rows 0 and `rows + 1` are the halo.
struct Slab {
  size_t first_row, rows;
  int columns, rank_above, rank_below;
  lesson::DeviceArray<float> d_even{(rows + 2) * columns}, d_odd{(rows + 2) * columns};
  lesson::PinnedArray<float> h_send{size_t{2} * columns}, h_receive{size_t{2} * columns};
  // Without priority, the small kernels on `data` would queue behind the interior (lesson 07).
  lesson::Stream compute{hipStreamNonBlocking}, data{hipStreamNonBlocking, lesson::high_priority()};
  lesson::Event interior_done{}, edges_done{};
};

void launch(const Slab& s, const float* d_from, float* d_to, size_t first, size_t count,
            size_t stride, hipStream_t stream) {
  const dim3 grid((s.columns + block_size - 1) / block_size,
                  std::clamp<size_t>(count / rows_per_block, 1, max_blocks_y));
  smooth<<<grid, block_size, 0, stream>>>(d_from, d_to, s.columns, first, count, stride);
  HIP_CHECK_LAUNCH();
}

// Downloads the two edge rows, swaps them with the neighbours, and queues the halo's upload.
void exchange(const Slab& s, float* d_grid, hipStream_t stream) {
  const int n = s.columns;
  const size_t row_bytes = n * sizeof(float);
  float *d_last = d_grid + s.rows * n, *h_send = s.h_send, *h_receive = s.h_receive;
  HIP_CHECK(hipMemcpyAsync(h_send, d_grid + n, row_bytes, hipMemcpyDeviceToHost, stream));
  HIP_CHECK(hipMemcpyAsync(h_send + n, d_last, row_bytes, hipMemcpyDeviceToHost, stream));
  // MPI knows nothing of streams. This wait also ends the previous step's upload from h_receive.
  HIP_CHECK(hipStreamSynchronize(stream));
  MPI_Sendrecv(h_send, n, MPI_FLOAT, s.rank_above, 0, h_receive + n, n, MPI_FLOAT, s.rank_below, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(h_send + n, n, MPI_FLOAT, s.rank_below, 1, h_receive, n, MPI_FLOAT, s.rank_above, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  HIP_CHECK(hipMemcpyAsync(d_grid, h_receive, row_bytes, hipMemcpyHostToDevice, stream));
  HIP_CHECK(hipMemcpyAsync(d_last + n, h_receive + n, row_bytes, hipMemcpyHostToDevice, stream));
}

// The baseline. The device computes nothing during the exchange.
void blocking_step(const Slab& s, float* d_from, float* d_to) {
  exchange(s, d_from, s.compute);
  launch(s, d_from, d_to, 1, s.rows, 1, s.compute);
}

void overlapped_step(const Slab& s, float* d_from, float* d_to) {
  // The interior is queued first, because exchange() holds up the host.
  if (s.rows > 2) launch(s, d_from, d_to, 2, s.rows - 2, 1, s.compute);
  HIP_CHECK(hipEventRecord(s.interior_done, s.compute));

  exchange(s, d_from, s.data);
  launch(s, d_from, d_to, 1, std::min<size_t>(s.rows, 2), s.rows - 1, s.data);
  HIP_CHECK(hipEventRecord(s.edges_done, s.data));

  // In the next step, each stream reads rows that the other wrote in this one.
  HIP_CHECK(hipStreamWaitEvent(s.compute, s.edges_done, 0));
  HIP_CHECK(hipStreamWaitEvent(s.data, s.interior_done, 0));
}

// The limit: what a step would cost if the exchange were free. Rows near the edges come out wrong.
void step_without_exchange(const Slab& s, float* d_from, float* d_to) {
  launch(s, d_from, d_to, 1, s.rows, 1, s.compute);
}

void take_steps(const Slab& s, int steps, void (*step)(const Slab&, float*, float*)) {
  float *d_from = s.d_even, *d_to = s.d_odd;
  for (int k = 0; k < steps; ++k, std::swap(d_from, d_to)) step(s, d_from, d_to);
  HIP_CHECK(hipDeviceSynchronize());
  MPI_Barrier(MPI_COMM_WORLD);  // the time that counts is the slowest rank's
}

// Ranks that share a node take its devices in turn. Returns how many ranks this node has.
int select_device(int first_device) {
  MPI_Comm node = MPI_COMM_NULL;
  int rank_on_node = 0, ranks_on_node = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank_on_node);
  MPI_Comm_size(node, &ranks_on_node);
  MPI_Comm_free(&node);
  HIP_CHECK(hipSetDevice((first_device + rank_on_node) % lesson::usable_device_count()));
  return ranks_on_node;
}

// The whole grid on one host thread, with no ranks and no halo.
std::vector<float> serial_reference(size_t rows, int columns, int steps) {
  std::vector<float> from(rows * columns), to(rows * columns);
  lesson::fill_input(from.data(), from.size());
  for (int k = 0; k < steps; ++k, from.swap(to)) {
    const auto row = [&](size_t y) { return &from[y % rows * columns]; };
    for (size_t y = 0; y < rows; ++y) {
      const float *above = row(y + rows - 1), *middle = row(y), *below = row(y + 1);
      float* result = &to[y * columns];
      for (int x = 0; x < columns; ++x) result[x] = mean(above, middle, below, x, columns);
    }
  }
  return from;
}

void compare_variants(lesson::MpiRun& run, const Slab& s, size_t all_rows) {
  const int steps = run.count("--steps");
  const size_t n = s.rows * s.columns, first = s.first_row * s.columns;
  const std::vector<float> expected = serial_reference(all_rows, s.columns, steps);
  std::vector<float> h_slab(n + 2 * s.columns);
  const size_t size_bytes = h_slab.size() * sizeof(float);
  const auto reset = [&] {
    std::fill(h_slab.begin(), h_slab.end(), NAN);
    HIP_CHECK(hipMemcpy(s.d_odd, h_slab.data(), size_bytes, hipMemcpyHostToDevice));
    for (size_t i = 0; i < n; ++i) h_slab[s.columns + i] = lesson::input(first + i);
    HIP_CHECK(hipMemcpy(s.d_even, h_slab.data(), size_bytes, hipMemcpyHostToDevice));
    HIP_CHECK(hipDeviceSynchronize());
    MPI_Barrier(MPI_COMM_WORLD);
  };
  const auto check_all_but = [&](size_t edge_rows) {
    return [&, skip = std::min(n, edge_rows * s.columns)](const std::string& name) {
      const float* d_result = steps % 2 == 0 ? s.d_even : s.d_odd;
      HIP_CHECK(hipMemcpy(h_slab.data(), d_result, size_bytes, hipMemcpyDeviceToHost));
      lesson::verify(name + " on rank " + std::to_string(run.rank()), &h_slab[s.columns + skip],
                     n - std::min(n, 2 * skip),
                     [&](size_t i) { return expected[first + skip + i]; });
    };
  };
  lesson::Comparison compare(run, reset, check_all_but(0));
  compare.add("blocking", [&] { take_steps(s, steps, blocking_step); });
  compare.add("overlapped", [&] { take_steps(s, steps, overlapped_step); });
  auto& limit = compare.add("no exchange", [&] { take_steps(s, steps, step_without_exchange); });
  limit.check = check_all_but(steps);  // each step makes one more row wrong at either edge
  limit.drawn = false;
  compare.print("steps", std::to_string(steps) + " steps on " + std::to_string(all_rows) + " rows",
                {{s.compute, "compute"}, {s.data, "data"}});
}

}  // namespace

int main(int argc, char** argv) {
  lesson::MpiRun run(argc, argv, usage);
  const int rank = run.rank(), ranks = run.ranks(), columns = run.count("--columns");
  const double ranks_on_node = select_device(run.count("--device"));

  // Each rank holds the reference twice. All must agree on a size that fits everywhere.
  const double share = ranks_on_node / ranks;
  const size_t cells =
      run.elements<float>({/*on_host=*/2 * ranks_on_node + share, /*on_device=*/2 * share});
  unsigned long rows = (cells + columns - 1) / columns;
  MPI_Allreduce(MPI_IN_PLACE, &rows, 1, MPI_UNSIGNED_LONG, MPI_MIN, MPI_COMM_WORLD);
  if (rows / ranks == 0) run.refuse_on_all("each rank needs a row; raise --size");

  const size_t first_row = rows * rank / ranks, end_row = rows * (rank + 1) / ranks;
  const Slab slab{first_row, end_row - first_row, columns, (rank + ranks - 1) % ranks,
                  (rank + 1) % ranks};
  run.print_ranks(slab.rows);
  compare_variants(run, slab, rows);
  return run.finish();
}
