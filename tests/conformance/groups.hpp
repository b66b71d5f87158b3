// Cooperative groups: a block, its tiles, and the lanes that took one branch.
#pragma once

#include "suite.hpp"
// After the runtime, which ROCm 5 relies on.
#include <hip/hip_cooperative_groups.h>

namespace suite {

namespace cg = cooperative_groups;

// One function for groups of any kind. The first thread of the group gets the sum.
__device__ inline unsigned sum_over(cg::thread_group group, unsigned* room, unsigned value) {
  const unsigned rank = group.thread_rank();
  for (unsigned stride = group.size() / 2; stride > 0; stride /= 2) {
    room[rank] = value;
    group.sync();
    if (rank < stride) value += room[rank + stride];
    group.sync();
  }
  return value;
}

static __global__ void sum_block_and_tiles(unsigned* sums) {
  __shared__ unsigned room[128];
  const cg::thread_block block = cg::this_thread_block();
  const unsigned rank = block.thread_rank();
  const unsigned whole = sum_over(block, room, rank);
  if (rank == 0) sums[8] = whole;
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  const unsigned part = sum_over(tile, room + rank - tile.thread_rank(), rank);
  if (tile.thread_rank() == 0) sums[rank / 16] = part;
}

CASE(a_block_and_its_tiles_each_reduce_by_themselves) {
  OnDevice<unsigned> sums(9);
  LAUNCH(sum_block_and_tiles, 1, dim3(8, 4, 4), 0, nullptr, sums.data);
  const std::vector<unsigned> result = sums.read();
  for (unsigned tile = 0; tile < 8; ++tile) EXPECT(result[tile] == 256 * tile + 120);
  EXPECT(result[8] == 128 * 127 / 2);
}

struct Shuffled {
  unsigned first, above, below, mirrored, first_odd, odd_rank;
};

template <unsigned size>
__global__ void shuffle_in_tiles(Shuffled* all) {
  const auto tile = cg::tiled_partition<size>(cg::this_thread_block());
  const unsigned own = threadIdx.x;
  Shuffled& out = all[own];
  out.first = tile.shfl(own, 0);
  out.above = tile.shfl_down(own, 3);
  out.below = tile.shfl_up(own, 2);
  out.mirrored = tile.shfl_xor(own, size - 1);
  if (own % 2 == 1) {
    const cg::coalesced_group odd = cg::coalesced_threads();
    out.first_odd = odd.shfl(own, 0);
    out.odd_rank = odd.thread_rank();
  }
}

template <unsigned size>
void expect_shuffles_to_stay_in_tiles() {
  const auto wavefront = static_cast<unsigned>(properties().warpSize);
  OnDevice<Shuffled> all(128);
  LAUNCH(shuffle_in_tiles<size>, 1, 128, 0, nullptr, all.data);
  const std::vector<Shuffled> result = all.read();
  for (unsigned own = 0; own < 128; ++own) {
    const Shuffled& got = result[own];
    const unsigned rank = own % size;
    EXPECT(got.first == own - rank && got.mirrored == own - rank + size - 1 - rank);
    EXPECT(got.above == (rank + 3 < size ? own + 3 : own));
    EXPECT(got.below == (rank >= 2 ? own - 2 : own));
    // Which lanes run together is the device's choice, but rank 0 is an odd one of this wavefront.
    if (own % 2 == 0) continue;
    EXPECT(got.first_odd % 2 == 1 && got.first_odd / wavefront == own / wavefront);
    EXPECT(got.first_odd + 2 * got.odd_rank <= own);
    if (on_cpu && size == 8) EXPECT(got.odd_rank == own % wavefront / 2);
  }
}

CASE(shuffles_stay_within_their_group) {
  expect_shuffles_to_stay_in_tiles<8>();
  expect_shuffles_to_stay_in_tiles<32>();
}

// ROCm's tiles have had no votes for most of its releases.
#ifndef __HIP_PLATFORM_AMD__
static __global__ void vote_in_tiles(unsigned* votes) {
  const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
  const bool yes = threadIdx.x >= 6;
  const auto ballot = static_cast<unsigned>(tile.ballot(yes));
  const int any = tile.any(yes);
  const int all = tile.all(yes);
  votes[tile.meta_group_rank()] = ballot + 100 * any + 1000 * all + 10000 * tile.meta_group_size();
}

CASE(votes_count_in_ranks_of_the_tile) {
  OnDevice<unsigned> votes(3);
  LAUNCH(vote_in_tiles, 1, 12, 0, nullptr, votes.data);
  EXPECT(votes.read() == std::vector<unsigned>{30000, 30112, 31115});
}
#endif

}  // namespace suite
