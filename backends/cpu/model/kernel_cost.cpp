#include "kernel_cost.hpp"

#include <algorithm>

namespace hip_cpu::model {

void Counts::add(const Counts& more) {
  for (const auto sum :
       {&Counts::blocks, &Counts::steps_ps, &Counts::transactions, &Counts::device_bytes,
        &Counts::host_bytes_read, &Counts::host_bytes_written, &Counts::scattered_stores,
        &Counts::atomics, &Counts::chain_ns, &Counts::load_rounds}) {
    this->*sum += more.*sum;
  }
  buffers.insert(more.buffers.begin(), more.buffers.end());
  for (const std::uintptr_t sector : more.atomic_sectors) {
    if (!atomic_sectors.insert(sector).second) blocks_share_atomics = true;
  }
}

BlockCost block_cost(const Profile& p, const Counts& counts, double blocks, double threads) {
  const auto mean = [&](double sum) { return sum / counts.blocks; };
  const auto us_for = [](double bytes, double gb_per_s) { return bytes / gb_per_s / 1e3; };

  // Data that fits into half of the cache is taken to be there. Other data comes from memory once.
  double footprint = 0;
  for (const auto& buffer : counts.buffers) footprint += static_cast<double>(buffer.second);
  const bool is_cached = footprint <= p.cache_bytes / 2;
  const double bytes = mean(counts.device_bytes);
  const double memory_bytes = is_cached ? 0 : std::min(bytes, 2 * footprint / blocks);
  const double load_ns = counts.host_bytes_read > 0 ? p.mapped_ns
                         : is_cached                ? p.cache_ns
                                                    : p.memory_ns;

  const double in_unit_us =
      mean(std::max(counts.steps_ps, counts.transactions * p.wavefront * p.shared_access_ps)) / 1e6;
  const double contended_us = counts.blocks_share_atomics
                                  ? mean(counts.atomics) * p.contended_atomic_ns / 1e3 /
                                        static_cast<double>(counts.atomic_sectors.size())
                                  : 0;
  BlockCost cost;
  cost.load_us = std::max({in_unit_us, contended_us, p.block_ns / 1e3,
                           us_for(memory_bytes, p.memory_gb_per_s), us_for(bytes, p.cache_gb_per_s),
                           mean(counts.scattered_stores) * p.scattered_store_ps / 1e6,
                           us_for(mean(counts.host_bytes_read), p.mapped_read_gb_per_s),
                           us_for(mean(counts.host_bytes_written), p.mapped_write_gb_per_s)});
  // A block has one compute unit, however many are idle.
  cost.alone_us = std::max(in_unit_us * p.compute_units,
                           mean(counts.chain_ns + counts.load_rounds * load_ns) / 1e3);
  cost.room = 1 / (p.compute_units * p.blocks_in_unit(threads));
  return cost;
}

}  // namespace hip_cpu::model
