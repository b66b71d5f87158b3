// hip-check's options.
#pragma once

#include "analysis/driver.hpp"

namespace hip_check {

struct CommandLine {
  BuildOptions build;
  RunOptions run;
  std::string json;
  std::string trace;
  std::string timeline;
  bool strict = false;
  bool help = false;
  bool version = false;
};

extern const char* const usage;

// Throws std::runtime_error, with the cause, for bad usage or a result file that cannot be written.
CommandLine parse_command_line(const std::vector<std::string>& words);

}  // namespace hip_check
