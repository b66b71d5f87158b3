// Turns preprocessed HIP into C++ for the CPU backend.
#pragma once

#include <string>
#include <string_view>

namespace hip_cpu {

struct RewriteOptions {
  // Report each __shared__ variable to the observer, at a small cost in every thread.
  bool announce_shared = false;
  // If not empty, names an `extern "C" void function()` for device code to call at each early
  // `return;`. The program must be linked with a definition of it.
  std::string return_hook = {};
  // Likewise an `extern "C" void function(int)`, which is given each hipError_t that a statement
  // discards.
  std::string status_hook = {};
  // Likewise a function of an address and a size, for the end of each variable of an inner block
  // that an asynchronous copy names.
  std::string scope_hook = {};
};

// Replaces <<<>>> and the qualifiers such as __shared__. Every line stays where it was. What it
// cannot make sense of is left for the compiler to complain about.
std::string rewrite(std::string_view source, const RewriteOptions& options = {});

}  // namespace hip_cpu
