#pragma once

#include <string>

#include "analysis/result.hpp"

namespace hip_check {

// Draws the run's operations into `path`, which ends in .svg or .json and can be written.
void write_timeline(const Result& result, const std::string& path);

}  // namespace hip_check
