// Runs each case in a process of its own, with a time limit, so that one failure, crash or hang
// leaves the rest of the report whole.
#pragma once

#include <hip/hip_runtime.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace suite {

constexpr int exit_no_device = 77;
constexpr int exit_not_applicable = 78;

struct Case {
  const char* name;
  void (*run)();
};

inline std::vector<Case>& cases() {
  static std::vector<Case> all;
  return all;
}

inline bool list_case(const char* name, void (*run)()) {
  cases().push_back({name, run});
  return true;
}

// Ends at once: a gate may still be closed, and destructors would wait for it.
[[noreturn]] inline void end_case(int status) {
  std::fflush(nullptr);
  std::_Exit(status);
}

inline void only_if(bool applies) {
  if (!applies) end_case(exit_not_applicable);
}

inline unsigned limit_seconds() {
  const char* text = std::getenv("HIP_LESSONS_CASE_SECONDS");
  return text != nullptr ? std::strtoul(text, nullptr, 10) : 60;
}

inline int run_here(const Case& chosen) {
  alarm(limit_seconds());
  // CUDA would load each kernel at its first launch, which waits for a gate's spinning kernel.
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  int devices = 0;
  if (hipGetDeviceCount(&devices) != hipSuccess || devices == 0) {
    std::puts("Skipped: there is no usable device.");
    return exit_no_device;
  }
  chosen.run();
  const hipError_t unfetched = hipGetLastError();
  const hipError_t left = unfetched != hipSuccess ? unfetched : hipDeviceSynchronize();
  if (left != hipSuccess) std::fprintf(stderr, "The case left %s.\n", hipGetErrorName(left));
  return left == hipSuccess ? 0 : 1;
}

// Returns the status as waitpid gives it.
inline int run_in_child(char* program, std::string name) {
  char* arguments[] = {program, name.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  std::fflush(stdout);
  if (const int error = posix_spawnp(&child, program, nullptr, nullptr, arguments, environ)) {
    std::fprintf(stderr, "Cannot start %s: %s\n", program, std::strerror(error));
    end_case(1);
  }
  waitpid(child, &status, 0);
  return status;
}

inline std::string failure_of(int status) {
  if (WIFEXITED(status)) return "FAILED";
  if (WTERMSIG(status) == SIGALRM) return "TIMED OUT";
  return std::string("CRASHED (") + strsignal(WTERMSIG(status)) + ")";
}

inline int run_apart(char* program, const std::vector<Case>& chosen) {
  int passed = 0, failed = 0, skipped = 0;
  for (const Case& each : chosen) {
    const int status = run_in_child(program, each.name);
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == exit_no_device && &each == chosen.data()) return code;
    std::string verdict = "ok";
    if (code == 0) {
      ++passed;
    } else if (code == exit_not_applicable) {
      ++skipped;
      verdict = "n/a";
    } else {
      ++failed;
      verdict = failure_of(status);
    }
    std::printf("%-9s %s\n", verdict.c_str(), each.name);
  }
  std::printf("Cases: %d ok, %d failed, %d not for this runtime\n", passed, failed, skipped);
  return failed == 0 ? 0 : 1;
}

// Runs the cases named on the command line, or all of them. One alone runs in this process.
inline int run_cases(int argc, char** argv) {
  std::vector<Case> chosen;
  for (int i = 1; i < argc; ++i) {
    const auto is_named = [&](const Case& each) { return std::strcmp(each.name, argv[i]) == 0; };
    const auto found = std::find_if(cases().begin(), cases().end(), is_named);
    if (found == cases().end()) {
      std::fprintf(stderr, "There is no case called %s.\n", argv[i]);
      return 2;
    }
    chosen.push_back(*found);
  }
  if (chosen.size() == 1) return run_here(chosen[0]);
  return run_apart(argv[0], chosen.empty() ? cases() : chosen);
}

}  // namespace suite
