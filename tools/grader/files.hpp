// Reading and writing the grader's files. Every failure throws, naming the file and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace grader {

using Path = std::filesystem::path;

// The lines of a file, without a byte-order mark or carriage returns.
std::vector<std::string> read_lines(const Path& path);
std::vector<std::string> words_of(const std::string& text);

// Writes a file that does not exist yet. Returns false, and touches nothing, if it does.
bool create_file(const Path& path, const std::string& text);
// Writes a file in one step, so that a full disk or an interruption leaves the old one.
void replace_file(const Path& path, const std::string& text);

// A file of "key: value" lines. An indented line continues the value above; keys may repeat.
class Fields {
 public:
  Fields() = default;
  explicit Fields(const Path& path);

  std::vector<std::string> all(const std::string& key) const;
  // The first value, or "" if there is none.
  std::string get(const std::string& key) const;
  void set(const std::string& key, std::string value);
  std::string text() const;

 private:
  std::vector<std::pair<std::string, std::string>> entries_;
};

}  // namespace grader
