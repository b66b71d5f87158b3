// The symbol tables of compiled code.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace hip_check {

struct Symbol {
  std::string name;
  std::uint32_t address = 0;
  bool is_function = false;
  bool is_weak = false;
  bool is_defined = false;
};

// Those of an object file, a library or an executable.
std::vector<Symbol> symbols_of(const std::string& file);

struct Function {
  std::uint32_t start = 0;
  std::string mangled_name;

  // A copy or move constructor, or such an assignment.
  bool copies() const;
  // The body of a lambda that is not generic.
  bool is_lambda() const;
};

// The functions of an executable, by address. The table is read when it is first needed.
class Functions {
 public:
  explicit Functions(std::string executable) : executable_(std::move(executable)) {}
  const Function& at(std::uint32_t address) const;

 private:
  std::string executable_;
  mutable std::map<std::uint32_t, Function> by_start_;
};

}  // namespace hip_check
