// Counts what the threads of one block do, as a GPU's wavefronts would see it.
#pragma once

#include <hip/cpu/counting.h>
#include <hip/cpu/observer.h>

#include <functional>
#include <vector>

#include "kernel_cost.hpp"

namespace hip_cpu::model {

class Sample {
 public:
  // Gives the allocation that holds an address, or one of kind `pageable`.
  using FindAllocation = std::function<Allocation(const void*)>;

  // Must be a local variable of the worker that runs the block.
  Sample(const Profile& profile, size_t threads, FindAllocation find);

  void add_steps(size_t thread, int site, counting::Step step, int count);
  // False if the thread is waiting for someone else, or is signalling to the host.
  bool add_access(size_t thread, int site, unsigned use, const void* address, size_t bytes);

  // The block's code was compiled without counting.
  bool is_empty() const { return places_.empty(); }
  Counts counts() const;

 private:
  enum class Space { registers, shared, device, host };

  // One statement, division or access in the source.
  struct Place {
    std::vector<double> count;  // for each thread; empty if none came here
    counting::Step step = counting::arithmetic;

    unsigned use = 0;  // zero unless it is an access
    size_t bytes = 0;
    Space space = Space::registers;
    Allocation buffer;
    std::vector<std::uintptr_t> addresses;  // each thread's first few

    const void* last_address = nullptr;
    size_t last_thread = 0;
    size_t repeats = 0;
  };
  struct Wavefront;

  Place& place_at(int site);
  Space space_of(const void* address, MemoryKind kind) const;
  void add_requests(const Place& place, Wavefront& wavefront) const;

  const Profile& profile_;
  size_t threads_;
  FindAllocation find_;
  std::vector<Place> places_;
};

}  // namespace hip_cpu::model
