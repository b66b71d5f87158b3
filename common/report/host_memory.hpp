/// @file
/// How much memory Linux lets this process have. Needs no HIP. The CPU runtime reads its limits
/// with this file too, through a link.
#pragma once

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

/// What the host has.
namespace lesson::host {

/// The host's memory. A figure that Linux does not tell is infinite.
struct Memory {
  double total_bytes;      ///< All of it.
  double available_bytes;  ///< How much more this process can use before Linux would kill it.
};

/// The number after `key` in a file of words, or the file's first word if `key` is empty.
inline double read_number(const std::string& path, const std::string& key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) continue;
  double number = 0;
  return file >> number ? number : otherwise;
}

/// The machine's memory, or less under the limit of a batch job or a container.
/// @param root stands for "/" in tests.
inline Memory memory(const std::string& root = "") {
  Memory memory{1024 * read_number(root + "/proc/meminfo", "MemTotal:", INFINITY),
                1024 * read_number(root + "/proc/meminfo", "MemAvailable:", INFINITY)};
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool v2 = line.rfind("0::", 0) == 0;
    if (!v2 && line.find(":memory:") == std::string::npos) continue;
    // Any enclosing control group may hold the limit. Its file cache can be dropped, so it is free.
    std::string group = line.substr(std::min(line.find('/'), line.size()));
    for (;; group.erase(group.rfind('/'))) {
      std::string at = root + (v2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory");
      at += group + "/memory.";
      const double limit = read_number(at + (v2 ? "max" : "limit_in_bytes"), "", INFINITY);
      const double used = read_number(at + (v2 ? "current" : "usage_in_bytes"), "", 0);
      const double cache =
          read_number(at + "stat", v2 ? "inactive_file" : "total_inactive_file", 0) +
          read_number(at + "stat", v2 ? "active_file" : "total_active_file", 0);
      memory.total_bytes = std::min(memory.total_bytes, limit);
      memory.available_bytes =
          std::min(memory.available_bytes, std::clamp(limit - used + cache, 0.0, limit));
      if (group.empty()) break;
    }
  }
  return memory;
}

}  // namespace lesson::host
