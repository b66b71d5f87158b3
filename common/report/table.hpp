/// @file
/// A table of results, which prints as aligned text and as JSON.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../hip_utils.hpp"
#include "text.hpp"

namespace lesson {

/// Marks a number as a size, to be shown as "4 MiB" and stored in bytes.
struct Bytes {
  size_t count;  ///< The size in bytes.
};

/// One value in a table.
struct Cell {
  /// Text.
  Cell(const std::string& words) : text(words), json(json_string(words)), is_text(true) {}
  /// Text.
  Cell(const char* words) : Cell(std::string(words)) {}
  /// A measurement. NaN stands for none: "-" on the screen, null in JSON.
  Cell(double value)
      : text(format_number(value)),
        json(std::isfinite(value) ? format("%.9g", value) : "null"),
        measured(value) {}
  /// A count.
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  Cell(Integer count) : text(std::to_string(count)), json(text) {}
  /// A size.
  Cell(Bytes size) : text(format_bytes(size.count)), json(std::to_string(size.count)) {}

  std::string text;                ///< As it is shown.
  std::string json;                ///< As it is stored.
  bool is_text = false;            ///< Text is aligned left, numbers right.
  std::optional<double> measured;  ///< The value, if it is a measurement.
};

/// Rows of cells under headings.
class Table {
 public:
  /// `id` names the table in JSON. There a heading such as "upload GB/s" is the key "upload_gb_s".
  Table(std::string id, std::string title, std::vector<std::string> headings,
        std::vector<std::vector<Cell>> rows = {})
      : id_(std::move(id)),
        title_(std::move(title)),
        headings_(std::move(headings)),
        rows_(std::move(rows)) {}

  /// The name in JSON.
  const std::string& id() const { return id_; }
  /// What is printed above the table.
  const std::string& title() const { return title_; }
  /// The names of the columns.
  const std::vector<std::string>& headings() const { return headings_; }
  /// The rows that were added.
  const std::vector<std::vector<Cell>>& rows() const { return rows_; }

  /// Adds a row, with one cell for each heading.
  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }

  /// Adds a row of four cells: `name`, and the median, least and greatest of `samples`.
  void add(const std::string& name, const Samples& samples) {
    add({name, samples.median_ms(), samples.min_ms(), samples.max_ms()});
  }

  /// The title, the headings and the rows, in aligned columns.
  std::string text() const {
    std::vector<std::string> lines(rows_.size() + 1);
    for (size_t column = 0; column < headings_.size(); ++column) {
      size_t width = headings_[column].size();
      for (const auto& row : rows_) width = std::max(width, row.at(column).text.size());
      const int sign = !rows_.empty() && rows_[0][column].is_text ? -1 : 1;
      for (size_t line = 0; line < lines.size(); ++line) {
        const std::string& cell = line == 0 ? headings_[column] : rows_[line - 1][column].text;
        lines[line] += format("  %*s", sign * static_cast<int>(width), cell.c_str());
      }
    }
    std::string text = wrap("", title_);
    for (const auto& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    return text;
  }

  /// An object with "id", "title" and "rows".
  std::string json() const {
    std::string json = "{\"id\": " + json_string(id_) + ", \"title\": " + json_string(title_);
    json += ", \"rows\": [";
    for (const auto& row : rows_) {
      json += &row == rows_.data() ? "\n      {" : ",\n      {";
      for (size_t column = 0; column < headings_.size(); ++column) {
        json +=
            (column == 0 ? "\"" : ", \"") + key(headings_[column]) + "\": " + row.at(column).json;
      }
      json += "}";
    }
    return json + "]}";
  }

 private:
  static std::string key(std::string heading) {
    for (char& c : heading) {
      const auto byte = static_cast<unsigned char>(c);
      c = std::isalnum(byte) ? static_cast<char>(std::tolower(byte)) : '_';
    }
    return heading;
  }

  std::string id_;
  std::string title_;
  std::vector<std::string> headings_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace lesson
