/// @file
/// Text going out: formatting, JSON strings, result files and last words. Needs no HIP.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>

namespace lesson {

/// A lesson's exit status.
enum ExitStatus {
  exit_verified = 0,  ///< Every result was right.
  exit_failed = 1,    ///< A wrong result or a failed HIP call.
  exit_usage = 2,     ///< A bad option, or a size that does not fit.
  exit_skipped = 77   ///< No usable device, or it lacks the feature.
};

/// The status that an early exit is leaving with, for handlers given to `std::atexit`.
inline ExitStatus exit_status = exit_failed;

/// Prints `message` on the standard error and exits.
[[noreturn]] inline void stop(ExitStatus status, const std::string& message) {
  exit_status = status;
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(status);
}

/// `printf` into a string.
[[gnu::format(printf, 1, 2)]] inline std::string format(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  std::string text(std::max(0, std::vsnprintf(nullptr, 0, pattern, arguments)), '\0');
  va_end(arguments);
  va_start(arguments, pattern);
  std::vsnprintf(text.data(), text.size() + 1, pattern, arguments);
  va_end(arguments);
  return text;
}

/// A measurement with three significant digits and no exponent: 0.00412, 4.12, 412.
inline std::string format_number(double value) {
  if (!std::isfinite(value)) return "-";
  if (value == 0) return "0";
  const int magnitude = static_cast<int>(std::floor(std::log10(std::fabs(value))));
  return format("%.*f", std::clamp(2 - magnitude, 0, 6), value);
}

/// A size in binary units: "12 B", "256 MiB", "1.50 GiB".
inline std::string format_bytes(double size_bytes) {
  const char* units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  int unit = 0;
  for (; size_bytes >= 1024 && unit < 6; ++unit) size_bytes /= 1024;
  const bool whole = size_bytes == std::floor(size_bytes);
  return (whole ? format("%.0f", size_bytes) : format_number(size_bytes)) + " " + units[unit];
}

/// Breaks `text` into lines of at most 80 columns. The first starts with `lead`, and the others
/// are indented as far.
inline std::string wrap(const std::string& lead, const std::string& text) {
  std::istringstream words(text);
  std::string lines, line = lead;
  for (std::string word; words >> word;) {
    if (line.size() > lead.size() && line.size() + 1 + word.size() > 80) {
      lines += line + "\n";
      line.assign(lead.size(), ' ');
    }
    line += (line.size() > lead.size() ? " " : "") + word;
  }
  return lines + line + "\n";
}

/// `text` as a JSON string, quotes included.
inline std::string json_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < 0x20 ? format("\\u%04x", c) : std::string(1, c);
  }
  return quoted + "\"";
}

/// Exits with status 2 unless `path` can be written. A file that is there keeps its contents, so
/// a run that fails does not cost the previous run's results.
inline void require_writable(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "wx");
  const bool created = file != nullptr;
  if (!created && errno == EEXIST) file = std::fopen(path.c_str(), "a");
  if (file == nullptr) stop(exit_usage, "Cannot write '" + path + "': " + std::strerror(errno));
  std::fclose(file);
  if (created) std::remove(path.c_str());
}

/// Writes a whole file, or exits with status 1.
inline void write_file(const std::string& path, const std::string& contents) {
  std::FILE* file = std::fopen(path.c_str(), "w");
  if (file == nullptr ||
      std::fwrite(contents.data(), 1, contents.size(), file) != contents.size() ||
      std::fclose(file) != 0) {
    stop(exit_failed, "Cannot write '" + path + "': " + std::strerror(errno));
  }
}

}  // namespace lesson
