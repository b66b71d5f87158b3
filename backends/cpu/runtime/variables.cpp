// __device__ and __constant__ variables. The program's own is device 0's, and each other device
// gets a copy of its initial value.
#include <atomic>
#include <cstring>
#include <new>

#include "runtime.hpp"

namespace hip_cpu {
namespace {

// A list that only grows, at its head, so that kernels read it without the lock.
struct Variable {
  char* on_device[max_devices];
  const Variable* next;
};
std::atomic<const Variable*> variables{nullptr};

// At least as aligned as the original, and followed by a gap, so that a small overrun does not land
// in another variable.
char* copy_of(const Allocation& original) {
  constexpr size_t page_bytes = 4096;
  void* copy = operator new (original.bytes + page_bytes, std::align_val_t{page_bytes});
  return static_cast<char*>(std::memcpy(copy, original.address, original.bytes));
}

}  // namespace

bool register_variable(const volatile void* address, size_t bytes, bool managed, const char* name,
                       const char* file, int line) {
  const std::lock_guard lock(runtime().mutex);
  char* start = static_cast<char*>(const_cast<void*>(address));
  if (allocation_at(start) != nullptr) return false;
  const MemoryKind kind = managed ? MemoryKind::managed : MemoryKind::variable;
  const Allocation& original = record_allocation({0, kind, start, bytes, 0, 0, name, {file, line}});
  // One with no line was compiled without hip-cpu-cc, so its kernels would not find a copy.
  if (managed || line == 0 || settings().devices <= 1) return true;
  auto* variable = new Variable{{start}, variables};
  for (int device = 1; device < settings().devices; ++device) {
    Allocation copy = original;
    copy.address = variable->on_device[device] = copy_of(original);
    copy.device = device;
    record_allocation(copy);
  }
  variables = variable;
  return true;
}

void* copy_on_device(const volatile void* address, int device) {
  for (const Variable* each = variables; device != 0 && each != nullptr; each = each->next) {
    if (each->on_device[0] == address) return each->on_device[device];
  }
  return const_cast<void*>(address);
}

void* device_copy_of(const volatile void* address) noexcept {
  return copy_on_device(address, host_thread.kernel_device);
}

}  // namespace hip_cpu
