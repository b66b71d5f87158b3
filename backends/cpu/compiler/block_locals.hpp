// Finds the variables of inner blocks that an asynchronous copy names, and reports their end to a
// hook. A graph may have kept their address, and no function returns to show that they are gone.
#pragma once

#include <string>

#include "tokens.hpp"

namespace hip_cpu {

void report_ends_of_copied_locals(Tokens& t, const std::string& hook);

}  // namespace hip_cpu
