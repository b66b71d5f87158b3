// The part of the engine's observer that follows the blocks and threads of kernels.
#pragma once

#include <hip/cpu/observer.h>

#include "kernel_tracker.hpp"

namespace hip_check {

class KernelObserver : public hip_cpu::Observer {
 public:
  Settings settings() const override { return {guard_bytes, true, true}; }

  void block_began(const hip_cpu::BlockInfo& block) override {
    kernel_tracker().begin_block(*running_actor, block);
  }
  void block_ended(const hip_cpu::BlockInfo&) override { kernel_tracker().pause(); }
  void thread_resumed(unsigned thread) override { kernel_tracker().resume(thread); }
  void thread_exited(unsigned thread) override { kernel_tracker().exit_thread(thread); }
  void shared_declared(const hip_cpu::SharedVariable& variable) override {
    kernel_tracker().declare(variable);
  }
  void barrier_reached(unsigned, hip_cpu::Site site) override {
    kernel_tracker().reach_barrier(site);
  }
  void barrier_released() override { kernel_tracker().release_barrier(); }
  void warp_requested(unsigned thread, const hip_cpu::WarpRequest& request) override {
    kernel_tracker().lanes().request(thread, request);
  }
  void warp_reached(unsigned, hip_cpu::WarpOperation, hip_cpu::Site) override {
    kernel_tracker().reach_warp_operation();
  }
  void warp_released(unsigned warp, std::uint64_t lanes) override {
    kernel_tracker().lanes().release(warp, lanes);
    kernel_tracker().races().pass_warp_barrier(warp);
  }

 private:
  static KernelTracker& kernel_tracker() {
    static thread_local KernelTracker* tracker = nullptr;
    if (!tracker) tracker = new KernelTracker;
    return *tracker;
  }
};

}  // namespace hip_check
