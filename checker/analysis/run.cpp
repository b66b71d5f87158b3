// Runs a built program, and turns the logs that it leaves into a Result.
#include <algorithm>

#include "analysis.hpp"
#include "configured.hpp"
#include "driver.hpp"

namespace hip_check {
namespace {

constexpr std::size_t max_output_bytes = std::size_t{4} << 20;

std::vector<Log> read_logs(const std::filesystem::path& folder) {
  std::vector<Log> logs;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".broken") {
      throw std::runtime_error(
          "the checker's log could not be written. Set TMPDIR to a folder "
          "with more room.");
    }
    logs.push_back(read_log(entry.path()));
  }
  std::sort(logs.begin(), logs.end(), [](const Log& a, const Log& b) { return a.rank < b.rank; });
  return logs;
}

// The engine knows better than the exit status why the program ended.
void correct_outcome(const Run& run, Result& result) {
  constexpr int signal_base = 128;  // of the status with which mpirun passes a signal on
  if (!run.log.deadlock.empty()) result.outcome = Outcome::deadlocked;
  for (const CallRecord& call : run.log.calls) {
    if (call.what == CallEvent::limit_reached) {
      result.outcome = Outcome::refused;
      result.refusal = run.log.texts[call.text];
    } else if (call.what == CallEvent::crashed) {
      if (result.outcome == Outcome::exited && result.exit_status > signal_base) {
        result.outcome = Outcome::crashed;
        result.signal = result.exit_status - signal_base;
      }
      result.crash_site = run.where(call.stack);
    }
  }
}

}  // namespace

Result Program::run(const RunOptions& options) const {
  Result result;
  result.compiler_output = compiler_output_;
  if (!compiled_) {
    result.outcome = Outcome::compile_error;
    return result;
  }
  const support::TemporaryFolder log_folder("hip-check");
  support::ProcessOptions process{
      options.capture_output ? support::Capture::output_and_errors : support::Capture::nothing,
      options.environment, max_output_bytes, options.timeout_s};
  process.environment.push_back(log_folder_variable + ("=" + log_folder.path().string()));
  process.environment.push_back(stall_variable + ("=" + std::to_string(options.stall_s)));
  if (options.wavefront != 0) {
    process.environment.push_back("HIP_LESSONS_CPU_WAVEFRONT=" + std::to_string(options.wavefront));
  }
  support::Command command;
  if (uses_mpi_) {
    // The ranks must run on this machine, where the logs are, whatever the site's launcher is.
    process.environment.insert(process.environment.end(), {"LAUNCHER=", "MPI_LAUNCHER="});
    command = {"sh",        "-c",      configured::launch_script,
               "hip-check", "--ranks", std::to_string(options.ranks)};
  }
  command.push_back(executable());
  command.insert(command.end(), options.arguments.begin(), options.arguments.end());

  support::ProcessResult ran = support::run_process(command, process);
  result.output = std::move(ran.output);
  result.exit_status = ran.status;
  result.signal = ran.timed_out ? 0 : ran.signal;
  if (ran.signal != 0) result.outcome = Outcome::crashed;
  if (ran.timed_out) result.outcome = Outcome::timed_out;

  const std::vector<Log> logs = read_logs(log_folder.path());
  if (logs.empty() && result.outcome == Outcome::exited) {
    throw std::runtime_error("the program could not be started" +
                             (result.output.empty() ? "" : "\n" + result.output));
  }
  if (!symbols_) {
    symbols_ =
        std::make_shared<Symbols>(executable(), installation_, options_.files, options_.focus);
  }
  Symbols& symbols = *symbols_;
  for (const Log& log : logs) {
    const Run run{log, symbols, symbols.resolve(log.stacks), ran.succeeded()};
    correct_outcome(run, result);
    add_findings(run, result.findings);
  }
  sort_and_deduplicate(result.findings);
  if (options.list_operations) result.operations = list_operations(logs, symbols);
  return result;
}

}  // namespace hip_check
