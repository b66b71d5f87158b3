#include "fields.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/text.hpp"

namespace grader {

using support::trim;

Fields::Fields(const Path& path) {
  int number = 0;
  for (const std::string& line : support::read_lines(path)) {
    ++number;
    if (trim(line).empty()) continue;
    const size_t colon = line.find(':');
    if (line[0] == ' ' && !entries_.empty()) {
      entries_.back().second += " " + trim(line);
    } else if (colon != std::string::npos) {
      entries_.emplace_back(line.substr(0, colon), trim(line.substr(colon + 1)));
    } else {
      throw std::runtime_error(path.string() + ":" + std::to_string(number) +
                               ": expected 'key: value'");
    }
  }
}

std::vector<std::string> Fields::all(const std::string& key) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : entries_) {
    if (name == key) values.push_back(value);
  }
  return values;
}

std::string Fields::get(const std::string& key) const {
  const std::vector<std::string> values = all(key);
  return values.empty() ? "" : values[0];
}

void Fields::set(const std::string& key, std::string value) {
  std::replace(value.begin(), value.end(), '\n', ' ');
  for (auto& entry : entries_) {
    if (entry.first != key) continue;
    entry.second = std::move(value);
    return;
  }
  entries_.emplace_back(key, std::move(value));
}

std::string Fields::text() const {
  std::string text;
  for (const auto& [key, value] : entries_) text.append(key).append(": ").append(value) += '\n';
  return text;
}

}  // namespace grader
