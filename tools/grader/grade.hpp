// Grades one file: compiles it with its harness, runs it under the checker, and applies the rules.
#pragma once

#include <string>

#include "course.hpp"

namespace grader {

struct Grade {
  std::string verdict;  // passed, failed, compile-error, crashed, timed-out or skipped
  std::string reason;   // a stable name for the cause
  std::string sentence;
  std::string details = {};  // what the compiler, the checker or the program said
};

// Whether this machine has what grading the exercise needs.
bool can_grade(const Exercise& exercise);

// `file` is the learner's. The harness always comes from the course, whose top folder is `root`.
Grade grade_file(const Exercise& exercise, const Path& file, const Path& root, double timeout_s);

}  // namespace grader
