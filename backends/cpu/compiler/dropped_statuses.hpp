// Finds the statements that discard a hipError_t, and hands it to a hook.
#pragma once

#include <string>

#include "tokens.hpp"

namespace hip_cpu {

// Covers every function that is declared to return one: HIP's, and the program's own.
void report_dropped_statuses(Tokens& t, const std::string& hook);

}  // namespace hip_cpu
