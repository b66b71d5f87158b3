/// @file
/// One run of a lesson: its options, its device, and its tables of results.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "compat/functions.hpp"
#include "report/memory_fit.hpp"
#include "report/report.hpp"
#include "report/rounds.hpp"
#include "report/usage.hpp"

namespace lesson {

/// The frame around a lesson. Make one at the top of `main`, and return its finish().
class Run : public Report {
 public:
  /// Parses the options that `usage` lists, as well as `--device` and `--json`, and selects the
  /// device. `leads` is false on MPI ranks other than 0, which select none here and write no files.
  Run(int argc, char** argv, const std::string& usage, std::vector<Option> more = {},
      bool leads = true)
      : Report(parse_command_line(argc, argv, usage, std::move(more)), leads) {}

  /// The value of an option that takes a whole number.
  int count(const std::string& name) const { return static_cast<int>(options()[name].number); }
  /// The value of an option that takes a size.
  size_t bytes(const std::string& name) const { return options()[name].number; }
  /// The value of an option that takes a word or a file.
  const std::string& text(const std::string& name) const { return options()[name].text; }
  /// The value of `--repeat`.
  int repeat() const { return count("--repeat"); }

  /// `--size` as a number of elements, rounded up. A default size shrinks until it fits in memory;
  /// a size that the user chose is refused if it does not.
  /// @param arrays how many arrays of that size the lesson allocates.
  /// @param other_host_bytes what else it allocates on the host, if that is much.
  template <class T>
  size_t elements(Arrays arrays, double other_host_bytes = 0) {
    size_bytes_ = fitting_bytes(options(), device(), arrays, other_host_bytes);
    return (size_bytes_ - 1) / sizeof(T) + 1;
  }

  /// Calls `round` once to warm up and then `--repeat` times, and prints a table of the medians.
  /// @param id names the table in JSON.
  /// @param title is printed above it.
  /// @param headings name its columns. "median ms" brings "min ms" and "max ms" along, and a last
  /// column called "speed-up" is filled in, with the first row as the baseline.
  /// @param round measures everything once, and adds the same rows each time.
  void measure(const std::string& id, const std::string& title,
               const std::vector<std::string>& headings, const std::function<void(Table&)>& round) {
    measure({Table(id, title, headings)}, [&](std::vector<Table>& tables) { round(tables[0]); });
  }

  /// The same, where each round fills a copy of several `empty` tables.
  void measure(const std::vector<Table>& empty,
               const std::function<void(std::vector<Table>&)>& round) {
    std::vector<std::vector<Table>> rounds_of(empty.size());
    for (int k = 0; k <= repeat(); ++k) {
      std::vector<Table> tables = empty;
      round(tables);
      if (k == 0) forget_times_told();
      for (size_t t = 0; k > 0 && t < tables.size(); ++t) rounds_of[t].push_back(tables[t]);
    }
    for (const std::vector<Table>& rounds : rounds_of) print(medians_of(rounds));
  }
};

}  // namespace lesson
