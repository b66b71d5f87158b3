/// @file
/// Turns the tables of several timed rounds into one table of medians.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "table.hpp"

namespace lesson {

/// What one cell measured in each round, from the least to the most. "None" counts as the most.
inline std::vector<double> sorted_values(const std::vector<Table>& rounds, size_t row,
                                         size_t column) {
  std::vector<double> values(rounds.size());
  for (size_t k = 0; k < rounds.size(); ++k) {
    const double value = rounds[k].rows().at(row).at(column).measured.value_or(NAN);
    values[k] = std::isnan(value) ? INFINITY : value;
  }
  std::sort(values.begin(), values.end());
  return values;
}

/// The table that Run::measure() describes. All `rounds` have the same rows.
inline Table medians_of(const std::vector<Table>& rounds) {
  const std::vector<std::string>& headings = rounds.back().headings();
  const auto has_range = [](const std::string& heading) { return heading.rfind("median", 0) == 0; };
  std::vector<std::string> all_headings;
  for (const std::string& heading : headings) {
    all_headings.push_back(heading);
    if (!has_range(heading)) continue;
    for (const char* end : {"min", "max"}) all_headings.push_back(end + heading.substr(6));
  }

  Table table(rounds.back().id(), rounds.back().title(), all_headings);
  double baseline = 0;
  for (size_t row = 0; row < rounds.back().rows().size(); ++row) {
    const std::vector<Cell>& latest = rounds.back().rows()[row];
    std::vector<Cell> cells;
    double time = 0;
    for (size_t column = 0; column < latest.size(); ++column) {
      const std::vector<double> values = sorted_values(rounds, row, column);
      const double median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
      cells.push_back(latest[column].measured ? median : latest[column]);
      if (!has_range(headings.at(column))) continue;
      cells.insert(cells.end(), {values.front(), values.back()});
      time = median;
    }
    if (row == 0) baseline = time;
    if (headings.back() == "speed-up") cells.emplace_back(baseline / time);
    table.add(cells);
  }
  return table;
}

}  // namespace lesson
