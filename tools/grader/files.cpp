#include "files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "analysis/process.hpp"

namespace grader {
namespace {

std::runtime_error write_error(const Path& path, const std::string& cause) {
  return std::runtime_error("cannot write " + path.string() + ": " + cause);
}

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

// Returns 0, or the cause of failure. It leaves no partial file.
int write_new(const Path& path, const std::string& text) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) return error.value() == EEXIST ? ENOTDIR : error.value();
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) return errno;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) == 0 && written) return 0;
  const int cause = errno;
  std::remove(path.c_str());
  return cause;
}

}  // namespace

std::vector<std::string> read_lines(const Path& path) {
  std::string text = hip_check::read_file(path);
  if (text.rfind("\xef\xbb\xbf", 0) == 0) text.erase(0, 3);
  text.erase(std::remove(text.begin(), text.end(), '\r'), text.end());
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool create_file(const Path& path, const std::string& text) {
  const int cause = write_new(path, text);
  if (cause != 0 && cause != EEXIST) throw write_error(path, std::strerror(cause));
  return cause == 0;
}

void replace_file(const Path& path, const std::string& text) {
  const Path draft = path.string() + ".draft" + std::to_string(getpid());
  if (const int cause = write_new(draft, text)) throw write_error(path, std::strerror(cause));
  if (std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::remove(draft.c_str());
  throw write_error(path, std::strerror(cause));
}

Fields::Fields(const Path& path) {
  int number = 0;
  for (const std::string& line : read_lines(path)) {
    ++number;
    if (trimmed(line).empty()) continue;
    const size_t colon = line.find(':');
    if (line[0] == ' ' && !entries_.empty()) {
      entries_.back().second += " " + trimmed(line);
    } else if (colon != std::string::npos) {
      entries_.emplace_back(line.substr(0, colon), trimmed(line.substr(colon + 1)));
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
