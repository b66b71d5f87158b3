#include "symbols.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "process.hpp"

namespace hip_check {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const std::string& file) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(fs::absolute(file), error);
  return error ? fs::path(file) : path;
}

bool starts_with(const std::string& text, const std::string& start) {
  return text.rfind(start, 0) == 0;
}

}  // namespace

Symbols::Symbols(std::string executable, const fs::path& common,
                 const std::vector<std::string>& sources, const std::string& focus)
    : executable_(std::move(executable)), common_(common.string() + "/") {
  for (const std::string& source : sources) typed_names_[real_path(source)] = source;
  if (!focus.empty()) focus_ = shown_name(focus);
}

std::string Symbols::shown_name(const std::string& file) const {
  const fs::path path = real_path(file);
  if (const auto typed = typed_names_.find(path); typed != typed_names_.end()) return typed->second;
  const std::string here = fs::current_path().string() + "/";
  return starts_with(path, here) ? path.string().substr(here.size()) : path.string();
}

bool Symbols::is_library_file(const std::string& file) const {
  const std::string path = real_path(file);
  if (typed_names_.count(path)) return false;
  for (const char* part : {"/include/c++/", "/lib/gcc/", "/lib/clang/"}) {
    if (path.find(part) != std::string::npos) return true;
  }
  return starts_with(path, common_) || path.find("/backends/cpu/include/") != path.npos || starts_with(path, "/usr/include/") ||
         starts_with(path, "/usr/lib/");
}

void Symbols::look_up(const std::vector<std::uint32_t>& addresses) {
  Command command{"addr2line", "--addresses", "--inlines", "-e", executable_};
  for (const std::uint32_t address : addresses) {
    // One byte back from a return address lies the call.
    std::ostringstream hex;
    hex << std::hex << address - 1;
    command.push_back(hex.str());
  }
  std::istringstream lines(output_of(command, "binutils"));
  std::map<std::string, std::string> shown;  // empty for a library's file
  UserFrames* frames = nullptr;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.rfind(':');
    if (colon == std::string::npos) {
      frames = &frames_[std::strtoul(line.c_str(), nullptr, 16) + 1];
      continue;
    }
    const std::string file = line.substr(0, colon);
    const int number = static_cast<int>(std::strtol(line.c_str() + colon + 1, nullptr, 10));
    if (!shown.count(file)) shown[file] = is_library_file(file) ? "" : shown_name(file);
    if (frames && number != 0 && !shown[file].empty()) frames->push_back({shown[file], number});
  }
}

std::vector<UserFrames> Symbols::resolve(const std::vector<StackRecord>& stacks) {
  constexpr std::size_t batch = 20000;  // fits a command line
  std::vector<std::uint32_t> unknown;
  for (const StackRecord& stack : stacks) {
    for (unsigned i = 0; i < stack.depth; ++i) {
      if (frames_.try_emplace(stack.returns[i]).second) unknown.push_back(stack.returns[i]);
    }
    if (unknown.size() >= batch || (&stack == &stacks.back() && !unknown.empty())) {
      look_up(unknown);
      unknown.clear();
    }
  }
  std::vector<UserFrames> resolved;
  for (const StackRecord& stack : stacks) {
    UserFrames& all = resolved.emplace_back();
    for (unsigned i = 0; i < stack.depth; ++i) {
      const UserFrames& frames = frames_[stack.returns[i]];
      all.insert(all.end(), frames.begin(), frames.end());
    }
    const auto focused = std::find_if(all.begin(), all.end(),
                                      [&](const Location& place) { return place.file == focus_; });
    if (focused != all.end()) all.erase(all.begin(), focused);
  }
  return resolved;
}

}  // namespace hip_check
