// A tile's sync holds only the tile, but each thread reads from the far side of the block.
#include "../corpus.hpp"

namespace cg = cooperative_groups;

__global__ void reverse(int* out, bool whole_block) {
  __shared__ int staged[n];  // <- note
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_group tile = cg::tiled_partition(block, 16);
  staged[block.thread_rank()] = 7;  // <- note
  if (whole_block) {
    block.sync();
  } else {
    tile.sync();
  }
  out[block.thread_rank()] = staged[n - 1 - block.thread_rank()];  // <- missing-barrier
}

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  reverse<<<1, n>>>(d_data, fixed);  // <- note
  return device_holds(d_data, 7);
}
