// Runs other programs, with no shell in between.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace hip_check {

using Command = std::vector<std::string>;

struct ProcessOptions {
  std::vector<std::string> environment = {};
  bool capture = true;  // stdout and stderr together
  std::size_t most_captured_bytes = std::string::npos;
  double timeout_s = 0;
};

struct Ending {
  int status = 0;  // 127: it could not be started
  int signal = 0;
  bool timed_out = false;
  std::string output;
  bool succeeded() const { return status == 0 && signal == 0; }
};

// Runs `body` in a child process, whose exit status it returns.
Ending run_in_child(const std::function<int()>& body, const ProcessOptions& options = {});
Ending run_process(const Command& command, const ProcessOptions& options = {});

// The output of a tool that must work. Otherwise throws, naming the package that holds the tool.
std::string output_of(const Command& command, const std::string& package);

std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& text);

}  // namespace hip_check
