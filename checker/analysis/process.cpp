#include "process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace hip_check {
namespace {

[[noreturn]] void fail(const std::string& what) {
  throw std::runtime_error(what + ": " + std::strerror(errno));
}

[[noreturn]] void be_child(const std::function<int()>& body, const ProcessOptions& options,
                           int output) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  for (const std::string& setting : options.environment) {
    const std::size_t equals = setting.find('=');
    setenv(setting.substr(0, equals).c_str(), setting.substr(equals + 1).c_str(), 1);
  }
  if (options.capture) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
  }
  // An exception must not unwind into the parent's code, which this process has a copy of.
  try {
    _exit(body());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    _exit(EXIT_FAILURE);
  }
}

// Waits a moment for output. False if there was none.
bool read_some(pollfd& pipe, int wait_ms, std::size_t most_bytes, std::string& output) {
  if (poll(&pipe, 1, wait_ms) <= 0) return false;
  char block[1 << 16];
  const ssize_t bytes = read(pipe.fd, block, sizeof block);
  if (bytes <= 0) {
    pipe.fd = -1;  // from now on poll() only sleeps
    return false;
  }
  if (output.size() < most_bytes) output.append(block, bytes);
  return true;
}

Ending await_child(pid_t child, int output, const ProcessOptions& options) {
  constexpr double grace_s = 3;  // for mpirun to end its ranks
  const auto start = std::chrono::steady_clock::now();
  Ending ending;
  pollfd pipe{output, POLLIN, 0};
  int status = 0;
  while (waitpid(child, &status, pipe.fd < 0 && options.timeout_s == 0 ? 0 : WNOHANG) != child) {
    read_some(pipe, pipe.fd < 0 ? 5 : 50, options.most_captured_bytes, ending.output);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (options.timeout_s == 0 || elapsed.count() < options.timeout_s) continue;
    if (!ending.timed_out) kill(child, SIGTERM);
    if (elapsed.count() > options.timeout_s + grace_s) kill(child, SIGKILL);
    ending.timed_out = true;
  }
  while (ending.output.size() < options.most_captured_bytes &&
         read_some(pipe, 0, options.most_captured_bytes, ending.output)) {
  }
  if (WIFSIGNALED(status)) ending.signal = WTERMSIG(status);
  if (WIFEXITED(status)) ending.status = WEXITSTATUS(status);
  return ending;
}

}  // namespace

Ending run_in_child(const std::function<int()>& body, const ProcessOptions& options) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe");
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) be_child(body, options, ends[1]);
  close(ends[1]);
  Ending ending =
      child > 0 ? await_child(child, options.capture ? ends[0] : -1, options) : Ending{};
  close(ends[0]);
  if (child < 0) fail("cannot start a process");
  return ending;
}

Ending run_process(const Command& command, const ProcessOptions& options) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  const auto start = [&] {
    execvp(words[0], words.data());
    std::perror(words[0]);
    return 127;
  };
  return run_in_child(start, options);
}

std::string output_of(const Command& command, const std::string& package) {
  Ending ending = run_process(command, {{"LC_ALL=C"}});
  if (ending.status == 127) {
    throw std::runtime_error("cannot run " + command[0] + ": install " + package);
  }
  if (!ending.succeeded()) throw std::runtime_error(command[0] + " failed\n" + ending.output);
  return std::move(ending.output);
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void write_file(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) fail("cannot write " + path);
}

}  // namespace hip_check
