// A name may be wrapped even where it means a local variable or a member, since the runtime goes by
// the address. What must not be wrapped is a declaration.
#include "device_variables.hpp"

namespace hip_cpu {
namespace {

// The start of a name such as ::ns::value.
Index start_of_qualified_name(const Tokens& t, Index name) {
  while (t[name - 1] == "::" && is_plain_word(t, name - 2)) name -= 2;
  return t[name - 1] == "::" ? name - 1 : name;
}

// Whether an expression may stand where the tokens from `first` to `name` do.
bool is_expression(const Tokens& t, Index first, Index name) {
  const bool in_template = t[first] == "::" && t[first - 1] == ">";
  const bool names_type = is_plain_word(t, name + 1) || t[name + 1] == "::" ||
                          (t[first - 2] == "decltype" && t[name + 1] == ")");
  const bool is_label = t[name + 1] == ":" && starts_statement(t, name);
  return !is_one_of(t[first - 1], {".", "->", "goto"}) && !in_template && !names_type && !is_label;
}

// Whether the class around the function that starts at `first` mentions the name outside brackets.
bool has_member(const Tokens& t, Index first, std::string_view name) {
  return t[skip_to(t, t.partner(skip_to(t, first, {})) + 1, {name})] == name;
}

}  // namespace

void DeviceVariables::pass_qualifier(const Tokens& t, Index at, bool at_namespace_scope) {
  const Index before = t[at - 1] == "__host__" ? at - 2 : at - 1;
  const bool is_lambda = t[before] == "]" && t[t.partner(before) + 1] != "[";
  const Declaration declaration = is_lambda ? Declaration{} : parse_declaration(t, at);
  if (!is_lambda && !declaration.is_function) {
    for (const char* word : {"__managed__", "__shared__", "constexpr", "template", "typedef"}) {
      if (declaration.has(t, word)) return;
    }
    for (const Index name : declaration.names) variables_[t[name]].insert(name);
    return;
  }
  for (const Index name : declaration.names) function_names_.insert(t[name]);
  if (!functions_.empty() && at < functions_.back().last) return;
  const Index code = skip_to(t, at, {":", "{", ";"});
  Index body = skip_to(t, code, {"{", ";"});
  // In an initializer list, braces may follow a member's name.
  while (t[code] == ":" && t[body] == "{" && !t.closes(body - 1)) {
    body = skip_to(t, end_of_group(t, body) + 1, {"{", ";"});
  }
  if (t[body] == "{")
    functions_.push_back({is_lambda ? at : declaration.first, code, t.partner(body),
                          !is_lambda && !at_namespace_scope});
}

void DeviceVariables::redirect_uses(Tokens& t) const {
  if (variables_.empty()) return;
  for (const Function& function : functions_) redirect_uses_in(t, function);
}

void DeviceVariables::redirect_uses_in(Tokens& t, const Function& function) const {
  std::map<std::string_view, Index> hidden_until;  // by a parameter or a local variable
  const Index body = t.partner(function.last);
  for (Index i = function.first; i < function.last; ++i) {
    const auto variable = variables_.find(t[i]);
    if (variable == variables_.end()) continue;
    if (i < *variable->second.begin() || variable->second.count(i) != 0) continue;
    const Index first = start_of_qualified_name(t, i);
    if (i < function.code) {
      if (first == i) hidden_until[t[i]] = function.last;
      continue;
    }
    const bool is_initialized =
        i < body && is_one_of(t[i - 1], {":", ","}) && is_one_of(t[i + 1], {"(", "{"});
    const bool is_called = is_one_of(t[i + 1], {"(", "<"}) && function_names_.count(t[i]) != 0;
    if (is_initialized || is_called || !is_expression(t, first, i)) continue;
    if (first == i) {
      if (function.is_member && has_member(t, function.first, t[i])) continue;
      Index& until = hidden_until[t[i]];
      if (until < i) until = end_of_scope_if_declared(t, i);
      if (until >= i) continue;
    }
    t.insert_before(first, " ::hip_cpu::on_this_device(");
    t.insert_after(i, ")");
  }
}

}  // namespace hip_cpu
