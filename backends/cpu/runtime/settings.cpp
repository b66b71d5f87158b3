#include "settings.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace hip_cpu {
namespace {

[[noreturn]] void reject(const char* variable, const char* expected) {
  std::fprintf(stderr, "%s=%s is not valid: expected %s.\n", variable, std::getenv(variable),
               expected);
  std::fflush(nullptr);
  std::_Exit(2);  // destructors might call HIP, which is not set up
}

// The whole of `text` as a number, or -1.
long long number_in(const char* text) {
  const size_t digits = std::strspn(text, "0123456789");
  return digits == 0 || digits > 18 || text[digits] != '\0' ? -1 : std::strtoll(text, nullptr, 10);
}

const char* variable_if_set(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr && *text != '\0' ? text : nullptr;
}

Fault read_fault() {
  const char* name = "HIP_LESSONS_CPU_FAULT";
  const char* text = variable_if_set(name);
  if (text == nullptr) return {};
  const std::string whole = text;
  if (whole == "count") return {Fault::Kind::count, 0};
  if (whole == "download:all") return {Fault::Kind::download, 0};
  const size_t colon = whole.find(':');
  const std::string kind = whole.substr(0, colon);
  const long long number = colon == std::string::npos ? -1 : number_in(text + colon + 1);
  if (number < 1 || (kind != "call" && kind != "download")) {
    reject(name, "call:N, download:N, download:all or count, with N from 1");
  }
  return {kind == "call" ? Fault::Kind::call : Fault::Kind::download,
          static_cast<std::uint64_t>(number)};
}

int usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

Settings read_settings() {
  Settings result;
  if (const char* text = variable_if_set("HIP_LESSONS_CPU_DEVICES")) {
    const long long count = number_in(text);
    if (count < 0 || count > max_devices)
      reject("HIP_LESSONS_CPU_DEVICES", "a number from 0 to 16");
    result.devices = static_cast<int>(count);
  }
  if (const char* text = variable_if_set("HIP_LESSONS_CPU_WAVEFRONT")) {
    const long long size = number_in(text);
    if (size != 32 && size != 64) reject("HIP_LESSONS_CPU_WAVEFRONT", "32 or 64");
    result.wavefront = static_cast<int>(size);
  }
  // Four even on one core, so that kernels that wait for a flag leave room for others. Sixteen keep
  // the guarded fiber stacks within Linux's default limit on memory mappings.
  result.workers = std::clamp(usable_cores(), 4, 16);
  result.fault = read_fault();
  return result;
}

std::string read_text(const std::string& path) {
  std::string text;
  if (std::FILE* file = std::fopen(path.c_str(), "r")) {
    char buffer[4096];
    while (const size_t count = std::fread(buffer, 1, sizeof buffer, file))
      text.append(buffer, count);
    std::fclose(file);
  }
  return text;
}

// What follows `key` in `text`, to the end of that line.
std::string after(const std::string& text, const std::string& key) {
  const size_t found = text.find(key);
  if (found == std::string::npos) return "";
  const size_t start = found + key.size();
  return text.substr(start, text.find('\n', start) - start);
}

size_t to_size(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

struct GroupFiles {
  const char* marker;  // in /proc/self/cgroup, before the group's path
  const char* mount;
  const char* limit;
  const char* usage;
  const char* cache_prefix;  // in memory.stat
};

// Every group from this process's up to the root may set a limit.
void apply_group_limits(const std::string& root, const GroupFiles& files, HostMemory& memory) {
  std::string group = after("\n" + read_text(root + "/proc/self/cgroup"), files.marker);
  const std::string mount = root + files.mount;
  const std::string prefix = std::string("\n") + files.cache_prefix;
  for (;; group.erase(group.rfind('/'))) {
    const std::string folder = mount + group + "/";
    const size_t limit = to_size(read_text(folder + files.limit));
    if (limit != 0 && limit < SIZE_MAX / 4) {
      // The kernel drops cached files before it kills.
      const std::string statistics = "\n" + read_text(folder + "memory.stat");
      const size_t cache = to_size(after(statistics, prefix + "inactive_file ")) +
                           to_size(after(statistics, prefix + "active_file "));
      const size_t usage = to_size(read_text(folder + files.usage));
      const size_t used = std::min(limit, usage - std::min(usage, cache));
      memory.total_bytes = std::min(memory.total_bytes, limit);
      memory.available_bytes = std::min(memory.available_bytes, limit - used);
    }
    if (group.find('/') == std::string::npos) return;
  }
}

}  // namespace

const Settings& settings() {
  static const Settings result = read_settings();
  return result;
}

HostMemory host_memory(const char* root) {
  const std::string table = read_text(std::string(root) + "/proc/meminfo");
  HostMemory memory{to_size(after(table, "MemTotal:")) * 1024,
                    to_size(after(table, "MemAvailable:")) * 1024};
  if (memory.total_bytes == 0) {
    memory.total_bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  }
  if (table.find("MemAvailable:") == std::string::npos) {
    memory.available_bytes = memory.total_bytes / 2;
  }
  apply_group_limits(root, {"\n0::", "/sys/fs/cgroup", "memory.max", "memory.current", ""}, memory);
  apply_group_limits(root,
                     {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                      "memory.usage_in_bytes", "total_"},
                     memory);
  return memory;
}

}  // namespace hip_cpu
