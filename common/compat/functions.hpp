/// @file
/// Kept only for programs written against release 1.0: options declared through function calls, in
/// place of a usage text, and functions that have other names now.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "../report/options.hpp"
#include "../report/timeline/drawing.hpp"
#include "../vendor.hpp"
#include "host_available_bytes.hpp"

namespace lesson {

struct Default {
  Default(size_t both) : value(both) {}
  Default(size_t gpu, size_t cpu) : value(on_cpu ? cpu : gpu) {}
  size_t value;
};

inline Option size_option(std::string name, std::string help, Default size_bytes) {
  return {Option::size, std::move(name), std::move(help), size_bytes.value};
}

inline Option count_option(std::string name, std::string help, Default count, size_t most,
                           size_t least = 1) {
  return {Option::count, std::move(name), std::move(help), count.value, least, most};
}

inline Option choice_option(std::string name, std::string help, std::vector<std::string> words) {
  return {Option::choice, std::move(name), std::move(help), 0, 0, 0, words.at(0), words};
}

inline Option file_option(std::string name, std::string help) {
  return {Option::file, std::move(name), std::move(help)};
}

inline Option repeat_option(Default repeat = 5) {
  return count_option("--repeat", "timed runs, after one warm-up", repeat, 100000);
}

inline Option timeline_option() {
  return file_option("--timeline", "write the timeline as FILE.svg, or FILE.json for Perfetto");
}

namespace timeline {
inline std::string ending(const std::string& path) { return file_extension(path); }
}  // namespace timeline

}  // namespace lesson
