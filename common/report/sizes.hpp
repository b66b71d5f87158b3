/// @file
/// Sizes in bytes, as people type them.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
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

}  // namespace lesson
