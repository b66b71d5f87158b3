// Turns the counts of a few blocks into what each block of a kernel costs.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "profile.hpp"

namespace hip_cpu::model {

constexpr size_t sector_bytes = 32;  // the least that a cache moves

// Sums over the sampled blocks.
struct Counts {
  double blocks = 0;
  double steps_ps = 0;      // of the whole device's time
  double transactions = 0;  // with shared memory and the first cache
  double device_bytes = 0;  // in whole sectors, as are the next two
  double host_bytes_read = 0;
  double host_bytes_written = 0;
  double scattered_stores = 0;  // sectors of which a request fills half or less
  double atomics = 0;
  // Of each block's slowest wavefront: its steps, and how often it waits for memory.
  double chain_ns = 0;
  double load_rounds = 0;

  std::map<std::uint64_t, size_t> buffers;  // the sizes of the device memory that was used
  std::set<std::uintptr_t> atomic_sectors;
  bool blocks_share_atomics = false;

  void add(const Counts& more);
};

struct BlockCost {
  double alone_us = 0;  // how long it takes on an idle device
  double load_us = 0;   // for how long it uses up the device's scarcest resource
  double room = 0;      // its share of the blocks that the device can hold
};

BlockCost block_cost(const Profile& profile, const Counts& counts, double blocks, double threads);

}  // namespace hip_cpu::model
