// The functions of an executable, by address. The table is read when it is first needed.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace hip_check {

struct Function {
  std::uint32_t start = 0;
  std::string mangled_name;

  // A copy or move constructor, or such an assignment.
  bool copies() const;
  // The body of a lambda that is not generic.
  bool is_lambda() const;
};

class Functions {
 public:
  explicit Functions(std::string executable) : executable_(std::move(executable)) {}
  const Function& at(std::uint32_t address) const;

 private:
  std::string executable_;
  mutable std::map<std::uint32_t, Function> by_start_;
};

}  // namespace hip_check
