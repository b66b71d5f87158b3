/// @file
/// Sizes in bytes: reading them as people type them, and finding how much memory the host has.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>

namespace lesson {

inline constexpr size_t KiB = 1024;        ///< 2^10 bytes
inline constexpr size_t MiB = 1024 * KiB;  ///< 2^20 bytes
inline constexpr size_t GiB = 1024 * MiB;  ///< 2^30 bytes

/// The bytes in a unit such as "k", "MB" or "GiB", in any letter case; 0 if it is no unit.
inline size_t unit_bytes(std::string unit) {
  for (char& c : unit) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (unit.empty() || unit == "b") return 1;
  const size_t power = std::string("kmgtpe").find(unit[0]);
  const std::string rest = unit.substr(1);
  const bool known = power != std::string::npos && (rest.empty() || rest == "b" || rest == "ib");
  return known ? KiB << (10 * power) : 0;
}

/// Reads "4096", "64k", "256 MiB" or "1.5GB". All units are binary.
/// @throws std::invalid_argument with the cause.
inline size_t parse_size(std::string text) {
  const auto refuse = [](const char* cause) { throw std::invalid_argument(cause); };
  text.erase(0, text.find_first_not_of(' '));
  text.erase(text.find_last_not_of(' ') + 1);
  if (text.find(',') != std::string::npos) refuse("a comma is ambiguous; write 1.5G or 1500M");
  if (text[0] == '-') refuse("a size cannot be negative");

  const std::string number = text.substr(0, text.find_first_not_of("0123456789."));
  const size_t unit_at = std::min(text.find_first_not_of(' ', number.size()), text.size());
  const size_t unit = unit_bytes(text.substr(unit_at));
  const size_t point = std::min(number.find('.'), number.size());
  if (number.empty() || number == "." || number.find('.', point + 1) != std::string::npos) {
    refuse("expected a size such as 4096, 64k or 1.5G");
  }
  if (unit == 0) refuse("unknown unit; use k, M, G or T");
  if (unit == 1 && point < number.size()) refuse("a count of bytes must be a whole number");

  size_t whole = 0;
  for (const char digit : number.substr(0, point)) {
    if (whole > (SIZE_MAX - (digit - '0')) / 10) refuse("too large for 64 bits");
    whole = 10 * whole + (digit - '0');
  }
  if (whole > SIZE_MAX / unit) refuse("too large for 64 bits");
  size_t fraction = 0;  // in bytes, always less than one unit
  for (size_t at = number.size() - 1; at > point; --at) {
    fraction = (fraction + (number[at] - '0') * unit) / 10;
  }
  if (whole == 0 && fraction == 0) refuse("a size must be at least 1 byte");
  return whole * unit + fraction;
}

/// The number after `key` in a file of words, or the file's first word if `key` is empty.
inline double read_number(const std::string& path, const std::string& key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) continue;
  double number = 0;
  return file >> number ? number : otherwise;
}

/// How much more memory this process can use before Linux would kill it: what the machine has
/// available, or less under the limit of a batch job or a container. Infinite if unknown.
/// @param root stands for "/" in tests.
inline double host_available_bytes(const std::string& root = "") {
  double available = 1024 * read_number(root + "/proc/meminfo", "MemAvailable:", INFINITY);
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool v2 = line.rfind("0::", 0) == 0;
    if (!v2 && line.find(":memory:") == std::string::npos) continue;
    // Any enclosing group may hold the limit. Its file cache can be dropped, so it counts as free.
    std::string group = line.substr(std::min(line.find('/'), line.size()));
    for (;; group.erase(group.rfind('/'))) {
      std::string at = root + (v2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory");
      at += group + "/memory.";
      const double limit = read_number(at + (v2 ? "max" : "limit_in_bytes"), "", INFINITY);
      const double used = read_number(at + (v2 ? "current" : "usage_in_bytes"), "", 0);
      const double cache =
          read_number(at + "stat", v2 ? "inactive_file" : "total_inactive_file", 0) +
          read_number(at + "stat", v2 ? "active_file" : "total_active_file", 0);
      available = std::min(available, std::max(0.0, limit - used + cache));
      if (group.empty()) break;
    }
  }
  return available;
}

}  // namespace lesson
