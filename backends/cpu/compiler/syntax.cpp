#include "syntax.hpp"

namespace hip_cpu {
namespace {

// An identifier that can be part of the expression which names a function.
bool is_name(const Tokens& t, Index i) {
  return t.is_identifier(i) && !is_one_of(t[i], {"return", "else", "do", "if", "while", "for",
                                                 "switch", "constexpr", "operator"});
}

bool takes_parentheses(std::string_view word) {
  return is_one_of(word,
                   {"__attribute__", "alignas", "decltype", "__typeof__", "__launch_bounds__"});
}

}  // namespace

Index start_of_callee(const Tokens& t, Index last) {
  for (Index i = last;;) {
    if (t[i] == ">") {
      i = t.angle_partner(i) - 1;
      if (!is_name(t, i)) return none;
    } else if (t[i] == ")" || t[i] == "]") {
      const Index open = t.partner(i);
      if (open == none) return none;
      i = open - 1;
      if (!is_name(t, i) && t[i] != "]" && t[i] != ">" && t[open] != "[") return open;
    } else if (is_name(t, i)) {
      const Index link = t[i - 1] == "template" ? i - 2 : i - 1;
      if (!is_one_of(t[link], {"::", ".", "->"})) return i;
      i = link - 1;
      if (t[link] == "::" && !is_name(t, i) && t[i] != ">") return link;
    } else {
      return none;
    }
  }
}

Index start_of_declaration(const Tokens& t, Index i) {
  for (; i > 0 && !t.opens(i - 1) && !is_one_of(t[i - 1], {";", "}", ":"}); --i) {
    if (t.closes(i - 1) && t.partner(i - 1) != none) i = t.partner(i - 1) + 1;
  }
  return i;
}

Index end_of_group(const Tokens& t, Index i) {
  if (t.opens(i)) return std::max(i, t.partner(i));
  return t[i] == "<" && t.is_identifier(i - 1) ? std::max(i, t.angle_partner(i)) : i;
}

Index skip_to(const Tokens& t, Index i, std::initializer_list<std::string_view> marks) {
  while (i < t.size() && !t.closes(i) && !is_one_of(t[i], marks)) i = end_of_group(t, i) + 1;
  return i;
}

Declaration parse_declaration(const Tokens& t, Index inside) {
  Declaration result;
  result.first = start_of_declaration(t, inside);
  Index name = none;
  for (Index i = result.first; i < t.size() && !t.closes(i); i = end_of_group(t, i) + 1) {
    if (t[i] == "=") i = skip_to(t, i, {",", ";"});
    if (t[i] == "," || t[i] == ";") {
      if (name != none) result.names.push_back(name);
      name = none;
      if (t[i] == ",") continue;
      result.end = i;
      break;
    }
    if (t.is_identifier(i)) result.words.push_back(i);
    if (takes_parentheses(t[i])) {
      ++i;
    } else if (t[i] == "(" && t[i + 1] == "*" && t.partner(i) != none) {  // as in float (*f)(float)
      for (Index j = i; j < t.partner(i) && t[j] != "["; ++j) name = t.is_identifier(j) ? j : name;
      i = t[t.partner(i) + 1] == "(" ? t.partner(i) + 1 : i;
    } else if (t[i] == "operator" || (t[i] == "(" && !t.is_literal(i + 1))) {
      result.is_function = true;
      if (name != none) result.names = {name};
      result.end = skip_to(t, i, {"{", ";"});
      break;
    } else if (t.is_identifier(i)) {
      name = i;
    }
  }
  return result;
}

}  // namespace hip_cpu
