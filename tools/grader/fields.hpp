// The format of an exercise's description, of a workspace's state and of a harness's report.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace grader {

using support::Path;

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
