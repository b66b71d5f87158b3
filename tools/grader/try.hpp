// `make try`: runs a learner's exercise on the chosen backend, without the checker.
#pragma once

#include "commands.hpp"
#include "workspace.hpp"

namespace grader {

// Prints what happens, and returns whether the results were right.
bool try_exercise(const Request& request, const WorkspaceEntry& entry);

}  // namespace grader
