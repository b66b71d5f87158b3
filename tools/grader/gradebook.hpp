// Grades for an instructor to collect. docs/exercises.md describes both formats.
#pragma once

#include <string>
#include <vector>

#include "workspace.hpp"

namespace grader {

std::string grades_json(const std::string& learner, const std::vector<WorkspaceEntry>& course);
std::string grades_csv(const std::string& learner, const std::vector<WorkspaceEntry>& course);

}  // namespace grader
