// Follows the shuffles and votes of a kernel: who takes part, and whom they read from.
#pragma once

#include <hip/cpu/observer.h>

#include <map>
#include <vector>

#include "order.hpp"

namespace hip_check {

class Lanes {
 public:
  void begin_kernel(const Actor& kernel, std::size_t threads_in_block);
  void request(unsigned thread, const hip_cpu::WarpRequest& request);
  // The lanes of `group` go through their operation together.
  void release(unsigned warp, std::uint64_t group);

 private:
  // One line with a warp operation.
  struct Place {
    StackId stack = 0;
    std::uint64_t reported = 0;  // a bit for each kind of Violation
  };
  struct Waiting {
    hip_cpu::WarpRequest request;
    Place* place = nullptr;
  };

  void note_width(Place& place, unsigned lane, const hip_cpu::WarpRequest& request) const;
  void report_once(Place& place, Violation what, unsigned lane, std::uint64_t detail = 0) const;

  const Actor* kernel_ = nullptr;
  unsigned size_ = 1;
  std::map<std::pair<const char*, int>, Place> places_;
  std::vector<Waiting> waiting_;  // by thread
};

}  // namespace hip_check
