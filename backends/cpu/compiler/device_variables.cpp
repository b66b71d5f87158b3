// A name may be wrapped even where it means a local variable or a member, since the runtime goes by
// the address. What must not be wrapped is a declaration.
#include "device_variables.hpp"

namespace hip_cpu {
namespace {

// An identifier that is no operator and starts no statement: a type, if a name follows it.
bool is_plain_word(const Tokens& t, Index i) {
  return t.is_identifier(i) &&
         !is_one_of(t[i], {"return", "else", "do", "case", "sizeof", "if", "while", "switch", "for",
                           "delete", "throw", "and", "or", "not", "xor"});
}

// The first token of the statement, parameter list or other group that `i` lies in.
Index start_of_statement(const Tokens& t, Index i) {
  for (; i > 0 && !t.opens(i - 1) && t[i - 1] != ";"; --i) {
    const bool ends_block = t[i - 1] == "}" && t[i] != ",";
    if (ends_block || (t[i - 1] == ")" && t.is_identifier(i))) break;
    if (t.closes(i - 1) && t.partner(i - 1) != none) i = t.partner(i - 1) + 1;
  }
  return i;
}

// If the tokens from `i` on read like `const ns::Type<T>* name`, that name. Otherwise none.
Index name_after_type(const Tokens& t, Index i) {
  if (t[i] == "::") ++i;
  if (!is_plain_word(t, i)) return none;
  Index name = none;
  for (++i; i < t.size(); ++i) {
    if (t[i] == "<" && t.angle_partner(i) != none) {
      i = t.angle_partner(i);
      name = none;
    } else if (t[i] == "::") {
      ++i;
      name = none;
    } else if (is_plain_word(t, i)) {
      name = i;
    } else if (!is_one_of(t[i], {"*", "&"})) {
      break;
    }
  }
  return name;
}

bool is_lambda_parameter_list(const Tokens& t, Index open) {
  return t[open] == "(" && (t[open - 1] == "__device__" || t[open - 1] == "]") &&
         is_one_of(t[t.partner(open) + 1], {"{", "->", "mutable", "noexcept"});
}

// If `name` is being declared, the last token of its scope. Otherwise none.
Index end_of_scope_if_declared(const Tokens& t, Index name) {
  const Index start = start_of_statement(t, name);
  const Index group_end = skip_to(t, start, {});
  const Index open = t.partner(group_end);
  const bool binds = t[open] == "[" && (t[open - 1] == "auto" || t[open - 2] == "auto");
  if (binds) return skip_to(t, group_end + 1, {});
  const bool is_parameter = is_lambda_parameter_list(t, open);
  const bool in_head = is_one_of(t[open - 1], {"for", "if"}) && t[open] == "(";
  const bool is_statement =
      (in_head && start == open + 1 && (t[open - 1] == "for" || t[name + 1] == "=")) ||
      (t[open] == "{" && t[skip_to(t, name, {";"})] == ";");
  Index before = name - 1;
  while (is_one_of(t[before], {"*", "&"})) --before;
  const Index first_name = is_statement ? name_after_type(t, start) : none;
  const bool declares = is_parameter || is_plain_word(t, name - 1) || first_name == name ||
                        (first_name != none && t[before] == "," && before > first_name);
  if (!declares) return none;
  if (!is_parameter && !in_head) return group_end;
  return end_of_group(t, skip_to(t, group_end + 1, {"{", ";"}));
}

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
  return !is_one_of(t[first - 1], {".", "->"}) && !in_template && !names_type;
}

}  // namespace

void DeviceVariables::pass_qualifier(const Tokens& t, Index at) {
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
    functions_.push_back({is_lambda ? at : declaration.first, code, t.partner(body)});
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
      Index& until = hidden_until[t[i]];
      if (until < i) until = end_of_scope_if_declared(t, i);
      if (until >= i) continue;
    }
    t.insert_before(first, " ::hip_cpu::on_this_device(");
    t.insert_after(i, ")");
  }
}

}  // namespace hip_cpu
