// What the rewriter adds to a program so that it calls the hooks of RewriteOptions.
#pragma once

#include <hip/cpu/types.h>

namespace hip_cpu {

// Goes before a call whose status is discarded. A result of another type gets the plain comma.
template <void (*hook)(int)>
struct Dropped {
  hipError_t operator,(hipError_t status) const {
    hook(status);
    return status;
  }
};

// Goes after the declaration of a variable.
template <void (*hook)(const volatile void*, size_t)>
struct AtEndOfScope {
  const volatile void* address;
  size_t bytes;
  ~AtEndOfScope() { hook(address, bytes); }
};

}  // namespace hip_cpu
