#include "symbol_table.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "support/process.hpp"
#include "support/text.hpp"

namespace hip_check {
namespace {

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

bool ends_with(const std::string& text, const std::string& end) {
  return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace

// Not with nm, which first loads every compiler's plug-in.
std::vector<Symbol> symbols_of(const std::string& file) {
  std::vector<Symbol> symbols;
  const std::string table = support::output_of({"readelf", "-sW", file}, "binutils");
  for (const std::string& line : support::split(table, '\n')) {
    // Number, address, size, type, binding, visibility, section and name.
    const std::vector<std::string> words = support::split_words(line);
    if (words.size() < 8 || words[0] == "Num:" || words[0].back() != ':') continue;
    symbols.push_back({words.back(),
                       static_cast<std::uint32_t>(std::strtoul(words[1].c_str(), nullptr, 16)),
                       words[3] == "FUNC", words[4] == "WEAK", words[words.size() - 2] != "UND"});
  }
  return symbols;
}

// C1 and C2 are constructors, and aS is operator=. RK and O are const& and &&.
bool Function::copies() const {
  const auto marks = {"C1ERKS", "C2ERKS", "aSERKS", "C1EOS", "C2EOS", "aSEOS"};
  return std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return has(mangled_name, mark); });
}

// g++ names it ...::{lambda(int)#1}::operator()(int) const, and clang may write $_0 instead.
bool Function::is_lambda() const {
  const std::string name = demangled(mangled_name);
  const std::size_t call = name.rfind("::operator()(");
  if (call == std::string::npos || !ends_with(name, ") const")) return false;
  const std::string owner = name.substr(0, name.find_last_not_of("0123456789", call - 1) + 1);
  return !support::starts_with(name, "hip_cpu::") && !has(name, "hip_cpu::Launch") &&
         (ends_with(owner, "}") || ends_with(owner, "$_"));
}

const Function& Functions::at(std::uint32_t address) const {
  if (by_start_.empty()) {
    by_start_[0] = {};
    for (const Symbol& symbol : symbols_of(executable_)) {
      if (symbol.is_function) by_start_[symbol.address] = {symbol.address, symbol.name};
    }
  }
  return std::prev(by_start_.upper_bound(address))->second;
}

}  // namespace hip_check
