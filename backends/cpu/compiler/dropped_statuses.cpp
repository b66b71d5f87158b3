#include "dropped_statuses.hpp"

#include <set>

#include "syntax.hpp"

namespace hip_cpu {
namespace {

// Whether the expression that starts at `first` follows (void), static_cast<void> or std::ignore =.
bool is_discarded_on_purpose(const Tokens& t, Index first) {
  return (t[first - 2] == "void" && is_one_of(t[first - 1], {")", ">"}) &&
          (t[first - 3] == "(" || t[first - 4] == "static_cast")) ||
         (t[first - 2] == "ignore" && t[first - 1] == "=");
}

// Whether a statement of a block goes on at `next`. The last one of ({ ... }) is its value.
bool goes_on_as_statement(const Tokens& t, Index next) {
  if (!is_one_of(t[next], {";", ","})) return false;
  const Index end = skip_to(t, next, {";"});
  const Index block_end = skip_to(t, end, {});
  return t[end] == ";" && t[block_end] == "}" &&
         !(block_end == end + 1 && t[t.partner(block_end) - 1] == "(");
}

// `previous` is the end of the latest dropped call, which a comma may join to this one.
bool is_dropped(const Tokens& t, Index first, Index last, Index previous) {
  while (t[first - 1] == "(" && t.partner(first - 1) == last + 1) {
    --first;
    ++last;
  }
  if (is_discarded_on_purpose(t, first)) return true;
  return (starts_statement(t, first) || (t[first - 1] == "," && first - 2 == previous)) &&
         goes_on_as_statement(t, last + 1);
}

// Without those that are given a status, to look at it and hand it back, and without the names of
// classes, whose constructors are declared like calls.
std::set<std::string_view> functions_with_status(const Tokens& t) {
  std::set<std::string_view> names;
  for (Index i = 0; i < t.size(); ++i) {
    if (t[i - 1] != "hipError_t" || !t.is_identifier(i) || t[i + 1] != "(") continue;
    if (t[skip_to(t, i + 2, {"hipError_t"})] != "hipError_t") names.insert(t[i]);
  }
  for (Index i = 0; i < t.size(); ++i) {
    if (is_one_of(t[i - 1], {"class", "struct"})) names.erase(t[i]);
  }
  return names;
}

}  // namespace

void report_dropped_statuses(Tokens& t, const std::string& hook) {
  if (t.size() == 0) return;
  t.insert_before(0, "extern \"C\" void " + hook + "(int); ");
  const std::set<std::string_view> functions = functions_with_status(t);
  Index i = 0;
  while (i < t.size() && t[i] != "hipError_t") ++i;  // what comes earlier knows nothing of HIP
  for (Index previous = none; i < t.size(); ++i) {
    if (!is_one_of(t[i + 1], {"(", "<"}) || functions.count(t[i]) == 0) continue;
    const Index open = t[i + 1] == "<" ? end_of_group(t, i + 1) + 1 : i + 1;
    const Index first = start_of_callee(t, i), last = t.partner(open);
    if (t[open] != "(" || first == none || last == none) continue;
    if (!is_dropped(t, first, last, previous)) continue;
    t.insert_before(first, " (::hip_cpu::Dropped<::" + hook + ">(), ");
    t.insert_after(last, ")");
    previous = last;
  }
}

}  // namespace hip_cpu
