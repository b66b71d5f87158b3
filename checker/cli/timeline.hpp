#pragma once

#include <string>

#include "analysis/result.hpp"

namespace hip_check {

inline constexpr const char* to_terminal = "-";

// Draws the run's operations into `path`, which ends in .svg or .json and can be written, or else
// is to_terminal.
void write_timeline(const Result& result, const std::string& path);

}  // namespace hip_check
