// hip-check: compiles a HIP program, runs it on the CPU, and reports data races and other mistakes.
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <set>

#include "command_line.hpp"
#include "configured.hpp"
#include "support/files.hpp"
#include "timeline.hpp"

namespace {

using namespace hip_check;
using support::write_file;

std::atomic<bool> interrupted{false};

void show_progress(int seconds, const std::string& doing) {
  std::cerr << "hip-check: " + std::to_string(seconds) + " s: " + doing + "\n";
}

int check(const CommandLine& line) {
  if (line.build.files.empty()) throw std::runtime_error("name a source file; see --help");
  // Ctrl-C ends the program, while hip-check lives on to report and to delete its files.
  std::signal(SIGINT, [](int) { interrupted = true; });
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  RunOptions options = line.run;
  options.interrupted = &interrupted;
  options.compare_wavefronts = true;
  std::set<std::pair<std::string, Location>> shown_early;
  if (on_terminal) {
    options.on_progress = [&](const Progress& progress) {
      for (const Finding& error : progress.errors) {
        if (shown_early.emplace(error.kind, error.where).second) std::cerr << to_text(error);
      }
      show_progress(progress.seconds, progress.doing);
    };
  }

  std::optional<Ticker> compiling;
  if (on_terminal) compiling.emplace(options.started, [](int s) { show_progress(s, "compiling"); });
  const Program program(Installation::find(), line.build);
  compiling.reset();
  std::cerr << program.compiler_output();
  Result result = program.run(options);
  for (Finding& finding : result.findings) {
    if (line.strict && finding.severity == Severity::warning) finding.severity = Severity::error;
    if (shown_early.erase({finding.kind, finding.where}) == 0) std::cerr << to_text(finding);
  }
  std::cerr << summary_of(result);
  if (!line.json.empty()) write_file(line.json, findings_json(result));
  if (program.compiled() && !line.trace.empty()) write_file(line.trace, trace_json(result));
  if (program.compiled() && !line.timeline.empty()) write_timeline(result, line.timeline);
  return exit_status_of(result);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const CommandLine line = parse_command_line({argv + 1, argv + argc});
    if (!line.help && !line.version) return check(line);
    std::cout << (line.help ? usage : "hip-check " + std::string(configured::version) + "\n");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "hip-check: " << error.what() << '\n';
    return 2;
  }
}
