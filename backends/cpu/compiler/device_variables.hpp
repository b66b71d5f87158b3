// Gives each device its own __device__ and __constant__ variables: device code that names one is
// made to ask the runtime for the copy of the device that it runs on.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "syntax.hpp"

namespace hip_cpu {

class DeviceVariables {
 public:
  // Call this for each __global__, __device__ or __constant__, in order.
  void pass_qualifier(const Tokens& t, Index at, bool at_namespace_scope);
  void redirect_uses(Tokens& t) const;

 private:
  struct Function {
    Index first;  // of its declaration
    Index code;   // its initializer list, or else its body
    Index last;
    bool is_member;
  };

  void redirect_uses_in(Tokens& t, const Function& function) const;

  std::map<std::string_view, std::set<Index>> variables_;  // the declarations of each name
  std::set<std::string_view> function_names_;
  std::vector<Function> functions_;
};

}  // namespace hip_cpu
