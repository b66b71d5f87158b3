// The exercises, as the repository describes them.
#pragma once

#include <string>
#include <vector>

#include "files.hpp"
#include "rules.hpp"

namespace grader {

// The machine that one graded run pretends to be.
struct Setting {
  int devices = 1;
  int wavefront = 64;
  int ranks = 0;  // 0: no MPI
};

struct Exercise {
  std::string lesson;  // such as 03_streams
  std::string name;    // unique in the course
  std::string kind;    // write or mend
  Path folder;
  std::vector<std::string> hints;
  std::vector<Rule> rules;
  std::vector<Setting> runs;

  std::string label() const { return lesson + "/" + name; }
  Path harness() const { return folder / (name + "_harness.hip"); }
  int ranks() const { return runs.front().ranks; }

  // These three are cut from NAME.hip, so they cannot drift apart.
  std::string task() const;
  std::string starter() const;
  std::string solution() const;
};

// In course order, and within a lesson the one to write first.
std::vector<Exercise> read_course(const Path& root);

}  // namespace grader
