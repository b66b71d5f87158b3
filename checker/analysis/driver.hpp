// hip-check as a library: compile a program once, then run and check it as often as you like.
// What goes wrong with the machine, rather than with the program, throws std::runtime_error.
#pragma once

#include <memory>

#include "installation.hpp"
#include "result.hpp"
#include "toolchain.hpp"

namespace hip_check {

struct BuildOptions {
  std::vector<std::string> files;
  std::vector<std::string> include_dirs = {};
  std::vector<std::string> defines = {};
  std::string focus = {};  // where a call stack passes through this file, its line there is shown
};

struct RunOptions {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // NAME=VALUE sets a variable, and NAME unsets it
  int wavefront = 0;                     // 0: the runtime's default
  int ranks = 2;                         // for a program that uses MPI
  double timeout_s = 0;                  // 0: none
  double stall_s = 5;                    // this long without progress is a deadlock
  bool capture_output = false;           // into Result::output; the program then has no input
  bool list_operations = true;           // fills Result::operations
};

class Symbols;

class Program {
 public:
  Program(Installation installation, BuildOptions options);

  bool compiled() const { return compiled_; }
  bool uses_mpi() const { return uses_mpi_; }
  const std::string& compiler_output() const { return compiler_output_; }
  Result run(const RunOptions& options) const;

 private:
  // These three return whether the step succeeded.
  bool compile(const support::Command& command);
  bool link(const support::Command& compiler, const MpiFlags& mpi);
  bool note_output(const support::ProcessResult& step);
  std::string executable() const;

  Installation installation_;
  BuildOptions options_;
  support::TemporaryFolder folder_{"hip-check"};
  std::vector<std::string> objects_;
  bool uses_mpi_ = false;
  bool compiled_ = false;
  std::string compiler_output_;
  mutable std::shared_ptr<Symbols> symbols_;  // kept from run to run, so one thread at a time
};

}  // namespace hip_check
