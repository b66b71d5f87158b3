/// @file
/// Inputs, host references, and the comparison that every result must pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "report/text.hpp"

namespace lesson {

/// Inputs repeat after this many elements. It is a prime, so that a chunk in the wrong place, or
/// an index that wrapped at 2^32, meets different values.
inline constexpr size_t input_period = 65521;

/// The input for element `i`: a whole number from 1 to 65521, which every type holds exactly.
inline unsigned input(size_t i) { return static_cast<unsigned>(i % input_period) + 1; }

/// Fills host memory with input().
template <class T>
void fill_input(T* h_data, size_t n) {
  for (size_t first = 0; first < n; first += input_period) {
    const unsigned count = static_cast<unsigned>(std::min(input_period, n - first));
    for (unsigned i = 0; i < count; ++i) h_data[first + i] = static_cast<T>(i + 1);
  }
}

/// The byte that marks memory as not yet written. As a float or a double it reads NaN.
inline constexpr int poison_byte = 0xff;

/// Overwrites host memory, so that a result left by an earlier run cannot pass for a new one.
template <class T>
void poison(T* h_data, size_t n) {
  std::memset(h_data, poison_byte, n * sizeof(T));
}

/// What a function gives for each input(), worked out on the host once per distinct input. That
/// keeps a reference for gigabytes of results both quick and small.
template <class T>
class Reference {
 public:
  /// Applies `function` to the inputs of `n` elements.
  template <class Function>
  Reference(size_t n, Function function) : table_(std::min(n, input_period)) {
    for (size_t i = 0; i < table_.size(); ++i) table_[i] = function(static_cast<T>(input(i)));
  }
  /// The expected value of element `i`.
  T operator()(size_t i) const { return table_[i % input_period]; }
  /// Whether all `n` results equal the expected ones bit for bit.
  bool matches(const T* h_result, size_t n) const {
    for (size_t first = 0; first < n; first += input_period) {
      const size_t size_bytes = std::min(input_period, n - first) * sizeof(T);
      if (std::memcmp(h_result + first, table_.data(), size_bytes) != 0) return false;
    }
    return true;
  }

 private:
  std::vector<T> table_;
};

/// Exits with status 1 unless `h_result[i]` equals `expected(i)` for all `n` elements.
/// @param name says in the message whose result was wrong.
/// @param h_result the results, in host memory.
/// @param n how many there are.
/// @param expected gives the right value for an index.
/// @param tolerance the relative error allowed. A NaN never passes.
template <class T, class Expected>
void verify(const std::string& name, const T* h_result, size_t n, const Expected& expected,
            double tolerance = 0) {
  if constexpr (std::is_same_v<Expected, Reference<T>>) {
    if (expected.matches(h_result, n)) return;  // much quicker than the loop below
  }
  size_t wrong = 0, first = 0;
  for (size_t i = 0; i < n; ++i) {
    const T right = static_cast<T>(expected(i));
    if (h_result[i] == right) continue;
    const double error = std::fabs(static_cast<double>(h_result[i]) - static_cast<double>(right));
    if (tolerance > 0 && error <= tolerance * std::fabs(static_cast<double>(right))) continue;
    if (wrong++ == 0) first = i;
  }
  if (wrong == 0) return;
  stop(exit_failed, format("WRONG RESULT in '%s': %zu of %zu elements differ; element %zu is "
                           "%.17g, expected %.17g",
                           name.c_str(), wrong, n, first, static_cast<double>(h_result[first]),
                           static_cast<double>(expected(first))));
}

/// Exits with status 1 unless the `n` elements are what fill_input() writes, as after a copy.
template <class T>
void verify_copy(const std::string& name, const T* h_result, size_t n) {
  verify(name, h_result, n, Reference<T>(n, [](T x) { return x; }));
}

/// Exits with status 1 unless `holds`. `claim` says what should have been true.
inline void require(bool holds, const std::string& claim) {
  if (!holds) stop(exit_failed, "WRONG RESULT: expected that " + claim);
}

}  // namespace lesson
