// Picks the few blocks of a kernel that the model counts. The others run at full speed.
#include <algorithm>

#include "runtime.hpp"

namespace hip_cpu {
namespace {

thread_local const Kernel* sampled_kernel = nullptr;

void run_counted_block(const void* arguments) {
  const dim3 size = blockDim;
  for (unsigned number = 0; number < size.x * size.y * size.z; ++number) {
    threadIdx = {number % size.x, number / size.x % size.y, number / size.x / size.y};
    sampled_kernel->run_thread(arguments);
    if (block_uses_fibers) return;
  }
}

void run_counted(const Task& task, std::uint64_t block) {
  Kernel counted;
  counted.info = task.code->info;
  counted.run_block = run_counted_block;
  counted.run_thread = task.code->run_counted_thread;
  sampled_kernel = &counted;
  model::sample_block(task, [&] { run_blocks(task, counted, block, 1); });
  sampled_kernel = nullptr;
}

}  // namespace

void run_and_sample_blocks(const Task& task, std::uint64_t first, std::uint64_t count) {
  const std::uint64_t end = first + count;
  const std::uint64_t samples =
      std::min(task.blocks, std::clamp<std::uint64_t>(task.blocks / 16, 2, 8));
  // Evenly spread, by an odd step, so that they do not all lie at one edge of a 2-D grid.
  const std::uint64_t step = task.blocks / samples | 1;
  for (std::uint64_t k = 0; k < samples && model::active() != nullptr; ++k) {
    const std::uint64_t block = std::min(k * step, task.blocks - 1);
    if (block < first || block >= end) continue;
    if (block > first) run_blocks(task, *task.code, first, block - first);
    run_counted(task, block);
    first = block + 1;
  }
  if (first < end) run_blocks(task, *task.code, first, end - first);
}

}  // namespace hip_cpu
