// Sums over some lanes, whose last lanes read from inactive ones, and over groups of 32.
// CPU only: on NVIDIA, a shuffle without a mask needs the whole warp.
#include "../corpus.hpp"

__global__ void sum_first(unsigned lanes, int* total) {
  if (threadIdx.x >= lanes) return;
  int sum = 1;
  for (unsigned offset = lanes / 2; offset > 0; offset /= 2) sum += __shfl_down(sum, offset);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void sum_in_groups(int* total) {
  int sum = 1;
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor(sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void sum_in_tiles(int* total) {
  const auto tile =
      cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  int sum = 1;
  for (int offset = 16; offset > 0; offset /= 2) sum += tile.shfl_down(sum, offset);
  if (tile.thread_rank() == 0) atomicAdd(total, sum);
}

CORPUS_CASE {
  DeviceArray<int> d_total(1);
  HIP_CHECK(hipMemset(d_total, 0, sizeof(int)));
  for (const unsigned lanes : {8, 32}) sum_first<<<1, n>>>(lanes, d_total);
  sum_in_groups<<<1, n>>>(d_total);
  sum_in_tiles<<<1, n>>>(d_total);
  return device_holds(d_total, 8 + 32 + 2 * n, 1);
}
