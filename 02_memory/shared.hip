// Lesson 02, going further: shared memory, and grids of two and three dimensions.
//
// Shared memory is a small, fast scratchpad that the threads of one block have in common.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Transposes a matrix and sums a box, both through shared memory.
  --size BYTES        size of the data (256M, or 4M without a GPU)
  --repeat 1..100000  timed runs, after one warm-up (5))";

constexpr unsigned tile_side = 64;  // a block moves a tile of 64 x 64 elements
constexpr unsigned block_rows = 8;  // with 64 x 8 threads, so each thread moves 8 of them

// Neighbouring threads read neighbouring elements, but write a whole row apart, which is slow.
__global__ void transpose_naive(const unsigned* in, unsigned* out, size_t rows, size_t columns) {
  const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t row = size_t{blockIdx.y} * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

// Turning the tile in shared memory lets both the reads and the writes run along rows.
__global__ void transpose_tiled(const unsigned* in, unsigned* out, size_t rows, size_t columns) {
  // The extra column spreads each column of the tile over all the banks of shared memory.
  __shared__ unsigned tile[tile_side][tile_side + 1];
  const size_t left = size_t{blockIdx.x} * tile_side, top = size_t{blockIdx.y} * tile_side;
  const unsigned x = threadIdx.x;

  for (unsigned step = 0; step < tile_side; step += block_rows) {
    const unsigned y = threadIdx.y + step;
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();  // each thread is about to read what others wrote
  for (unsigned step = 0; step < tile_side; step += block_rows) {
    const unsigned y = threadIdx.y + step;
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

// Sums a box of size.x by size.y by size.z elements. Each block sums its own part of the box.
__global__ void sum_box(const unsigned* box, dim3 size, unsigned long long* total) {
  extern __shared__ unsigned partial[];  // its size is given at the launch
  const size_t x = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t y = blockIdx.y * blockDim.y + threadIdx.y;
  const size_t z = blockIdx.z * blockDim.z + threadIdx.z;
  const unsigned me = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;

  // Threads outside the box add 0. They must not return: all have to reach each barrier.
  const bool inside = x < size.x && y < size.y && z < size.z;
  partial[me] = inside ? box[(z * size.y + y) * size.x + x] : 0;
  for (unsigned half = blockDim.x * blockDim.y * blockDim.z / 2; half > 0; half /= 2) {
    __syncthreads();
    if (me < half) partial[me] += partial[me + half];
  }
  if (me == 0) atomicAdd(total, static_cast<unsigned long long>(partial[0]));
}

unsigned blocks_for(size_t n, unsigned per_block) { return (n + per_block - 1) / per_block; }

void naive(const unsigned* d_in, unsigned* d_out, size_t rows, size_t columns) {
  const dim3 block(tile_side, block_rows);
  const dim3 grid(blocks_for(columns, block.x), blocks_for(rows, block.y));
  transpose_naive<<<grid, block>>>(d_in, d_out, rows, columns);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipDeviceSynchronize());
}

void tiled(const unsigned* d_in, unsigned* d_out, size_t rows, size_t columns) {
  const dim3 block(tile_side, block_rows);
  const dim3 grid(blocks_for(columns, tile_side), blocks_for(rows, tile_side));
  transpose_tiled<<<grid, block>>>(d_in, d_out, rows, columns);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipDeviceSynchronize());
}

// A transpose moves the same bytes as a copy, so the copy is the speed to aim for.
void plain_copy(const unsigned* d_in, unsigned* d_out, size_t n) {
  HIP_CHECK(hipMemcpy(d_out, d_in, n * sizeof(unsigned), hipMemcpyDeviceToDevice));
  HIP_CHECK(hipDeviceSynchronize());  // a copy within the device need not hold the host
}

void compare_transposes(lesson::Run& run, const unsigned* d_in, size_t elements) {
  // Four times as wide as high: a square would hide a mix-up of rows and columns.
  const size_t rows = std::max<size_t>(1, std::sqrt(elements) / 2), columns = elements / rows;
  const size_t n = rows * columns;
  std::vector<unsigned> h_out(n);
  unsigned* d_out = nullptr;
  HIP_CHECK(hipMalloc(&d_out, n * sizeof(unsigned)));

  const auto reset = [&] {
    HIP_CHECK(hipMemset(d_out, 0, n * sizeof(unsigned)));
    HIP_CHECK(hipDeviceSynchronize());
  };
  const auto download = [&] {
    HIP_CHECK(hipMemcpy(h_out.data(), d_out, n * sizeof(unsigned), hipMemcpyDeviceToHost));
    return h_out.data();
  };
  const auto transposed = [=](size_t i) { return lesson::input(i % rows * columns + i / rows); };
  const auto check = [&](const auto& name) { lesson::verify(name, download(), n, transposed); };
  const auto check_copy = [&](const auto& name) { lesson::verify_copy(name, download(), n); };

  lesson::Comparison compare(run, reset, check);
  compare.add("naive", [&] { naive(d_in, d_out, rows, columns); });
  compare.add("tiled", [&] { tiled(d_in, d_out, rows, columns); });
  compare.add("plain copy", [&] { plain_copy(d_in, d_out, n); }).check = check_copy;
  compare.measure("transpose", "Transposing " + std::to_string(rows) + " x " +
                                   std::to_string(columns) + " elements");
  HIP_CHECK(hipFree(d_out));
}

void sum_on_device(const unsigned* d_box, size_t elements) {
  const unsigned side = std::cbrt(elements);
  const dim3 size(elements / side / side, side, side), block(16, 4, 4);
  const dim3 grid(blocks_for(size.x, block.x), blocks_for(size.y, block.y),
                  blocks_for(size.z, block.z));
  const size_t shared_bytes = block.x * block.y * block.z * sizeof(unsigned);

  unsigned long long *d_total = nullptr, h_total = 0, expected = 0;
  HIP_CHECK(hipMalloc(&d_total, sizeof h_total));
  HIP_CHECK(hipMemset(d_total, 0, sizeof h_total));
  sum_box<<<grid, block, shared_bytes>>>(d_box, size, d_total);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpy(&h_total, d_total, sizeof h_total, hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(d_total));

  for (size_t i = 0; i < size_t{size.x} * size.y * size.z; ++i) expected += lesson::input(i);
  lesson::verify("sum", &h_total, 1, [=](size_t) { return expected; });
  std::printf("\nSum of %u x %u x %u elements, by %u x %u x %u blocks: %llu\n", size.x, size.y,
              size.z, grid.x, grid.y, grid.z, h_total);
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const size_t n = run.elements<unsigned>({/*on_host=*/2, /*on_device=*/2});

  std::vector<unsigned> h_in(n);
  lesson::fill_input(h_in.data(), n);
  unsigned* d_in = nullptr;
  HIP_CHECK(hipMalloc(&d_in, n * sizeof(unsigned)));
  HIP_CHECK(hipMemcpy(d_in, h_in.data(), n * sizeof(unsigned), hipMemcpyHostToDevice));

  compare_transposes(run, d_in, n);
  sum_on_device(d_in, n);
  HIP_CHECK(hipFree(d_in));
  return run.finish();
}
