// Runs a host compiler on a HIP source: preprocess, rewrite, compile.
#pragma once

#include <string>
#include <vector>

#include "rewriter.hpp"

namespace hip_cpu {

// Runs `command` with no shell and returns its exit status: 127 if it could not be started, which
// is reported on stderr, and 128 plus the number of a signal that ended it.
int run_command(const std::vector<std::string>& command);

// `command` is as for C++: {"g++", FLAGS..., "-c", "x.hip", "-o", "x.o"}, with one source of any
// ending, and the backend's include folder among the flags. Returns the compiler's exit status.
// `precompiled`, for g++ only, names a header to put first, so that its .gch is used if it fits.
int compile_hip(const std::vector<std::string>& command, const RewriteOptions& options = {},
                const std::string& precompiled = "");

}  // namespace hip_cpu
