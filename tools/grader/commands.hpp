// What each make target does.
#pragma once

#include <string>

#include "fields.hpp"

namespace grader {

// The command line. Each field stands for a make variable, and is empty if that was not set.
struct Request {
  std::string command;
  Path root;
  Path workspace;
  std::string lesson;
  std::string exercise;
  std::string learner;
  Path json;
  Path csv;
  double timeout_s = 20;
  Path build;  // for "try": a configured build folder, and the CMake that made it
  std::string cmake = "cmake";
};

// Returns 0, or 1 if an exercise failed. Throws if the request cannot be carried out.
int run_request(const Request& request);

}  // namespace grader
