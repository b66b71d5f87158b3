// hip-check as a library: compile a program once, then run and check it as often as you like.
// What goes wrong with the machine, rather than with the program, throws std::runtime_error.
#pragma once

#include <filesystem>
#include <memory>

#include "result.hpp"

namespace hip_check {

struct Installation {
  // Looks beside the running executable, which lies in a build's or an installed prefix's bin/.
  static Installation find();

  std::filesystem::path common;  // the folder that holds hip_utils.hpp and backends/
  std::filesystem::path engine;
  std::filesystem::path runtime;
};

struct BuildOptions {
  std::vector<std::string> files;
  std::vector<std::string> include_dirs = {};
  std::vector<std::string> defines = {};
  std::string focus = {};  // where a call stack passes through this file, its line there is shown
};

struct RunOptions {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // NAME=VALUE
  int wavefront = 0;                     // 0: the runtime's default
  int ranks = 2;                         // for a program that uses MPI
  double timeout_s = 0;                  // 0: none
  double stall_s = 5;                    // a standstill this long is a deadlock
  bool capture_output = false;           // into Result::output; the program then has no input
  bool list_operations = true;           // fills Result::operations
};

// A folder under TMPDIR, deleted with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  std::string operator/(const std::string& name) const { return path_ / name; }
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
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
  bool build();
  bool link(const std::vector<std::string>& objects, const std::vector<std::string>& extras);
  std::string executable() const;

  Installation installation_;
  BuildOptions options_;
  TemporaryFolder folder_;
  std::vector<std::string> compiler_;
  bool uses_mpi_ = false;
  bool compiled_ = false;
  std::string compiler_output_;
  mutable std::shared_ptr<Symbols> symbols_;  // kept from run to run, so one thread at a time
};

}  // namespace hip_check
