#include "command_line.hpp"

#include <stdexcept>

#include "../../backends/cpu/model/profile.hpp"
#include "support/files.hpp"
#include "support/options.hpp"
#include "timeline.hpp"

namespace hip_check {

const char* const usage = R"(Usage: hip-check FILE... [OPTION...] [-- ARGS]

Compiles a HIP program, runs it on the CPU with ARGS, and reports data races, missing
waits and memory errors, even where the results were right. It needs no GPU.

  -I DIR             look for headers in DIR
  -D NAME[=VALUE]    define a macro
  --wavefront 32|64  threads in a wavefront (64)
  --devices N        GPUs that the program sees (1)
  --ranks N          MPI ranks, for a program that includes mpi.h (2)
  --timeout SECONDS  stop the program after this long (no limit)
  --stall SECONDS    report a deadlock once everything has waited this long (5)
  --strict           let warnings count as mistakes
  --json FILE        write the findings
  --trace FILE       write every operation, with its times and what it waited for
  --timeline FILE    draw the run: FILE.svg, FILE.json for Perfetto, or - for the terminal
  --model PROFILE    tell a GPU's modelled times: h200, or a file from make calibrate
  --help, --version

Exit status: 0 clean; 1 mistakes found; 2 bad usage, or it did not compile;
3 no mistake found, but the program failed. CXX chooses the compiler.
)";

namespace {

namespace fs = std::filesystem;

using Value = const std::string&;

[[noreturn]] void reject(const std::string& option, const std::string& wanted, Value value) {
  throw support::UsageError(option + " needs " + wanted + ", not '" + value + "'");
}

// An option whose value may not be empty.
support::Option text_option(const std::string& name, const std::function<void(Value)>& apply) {
  return {name, true, [=](Value value) {
            if (value.empty()) throw support::UsageError(name + " needs a value");
            apply(value);
          }};
}

support::Option seconds_option(const std::string& name, double& target) {
  return text_option(name, [name, &target](Value value) {
    const std::optional<double> seconds = support::parse_number(value, 0.01, 1e6);
    if (!seconds) reject(name, "seconds from 0.01 to 1000000", value);
    target = *seconds;
  });
}

int parse_count(const std::string& option, Value value, int max) {
  const std::optional<int> count = support::parse_integer(value, 1, max);
  if (!count) reject(option, "a number from 1 to " + std::to_string(max), value);
  return *count;
}

std::vector<support::Option> options_for(CommandLine& line) {
  const auto set_wavefront = [&](Value value) {
    if (value != "32" && value != "64") reject("--wavefront", "32 or 64", value);
    line.run.wavefront = std::stoi(value);
  };
  const auto set_devices = [&](Value value) {
    const int count = parse_count("--devices", value, 16);
    line.run.environment.push_back("HIP_LESSONS_CPU_DEVICES=" + std::to_string(count));
  };
  const auto set_timeline = [&](Value value) {
    const fs::path extension = fs::path(value).extension();
    if (extension != ".svg" && extension != ".json" && value != to_terminal)
      reject("--timeline", "FILE.svg or FILE.json, or - for the terminal", value);
    line.timeline = value;
  };
  return {text_option("-I", [&](Value value) { line.build.include_dirs.push_back(value); }),
          text_option("-D", [&](Value value) { line.build.defines.push_back(value); }),
          text_option("--wavefront", set_wavefront),
          text_option("--devices", set_devices),
          text_option("--ranks",
                      [&](Value value) { line.run.ranks = parse_count("--ranks", value, 256); }),
          seconds_option("--timeout", line.run.timeout_s),
          seconds_option("--stall", line.run.stall_s),
          support::flag("--strict", line.strict),
          text_option("--json", [&](Value value) { line.json = value; }),
          text_option("--trace", [&](Value value) { line.trace = value; }),
          text_option("--timeline", set_timeline),
          text_option("--model", [&](Value value) { line.build.model = value; }),
          support::flag("--help", line.help),
          support::flag("-h", line.help),
          support::flag("--version", line.version)};
}

// Without touching the file, so that a run that fails loses nothing.
void check_writable(const std::string& path) {
  const fs::path extension = fs::path(path).extension();
  // `--json main.hip`, with the file's name forgotten, must not cost the user a source.
  if (extension == ".hip" || extension == ".cpp" || extension == ".cu") {
    throw std::runtime_error("will not write results to " + path + ", which names a source file");
  }
  support::require_writable(path);
}

void check_outputs(const CommandLine& line) {
  std::vector<fs::path> taken;
  taken.reserve(line.build.files.size() + 3);
  for (const std::string& file : line.build.files)
    taken.push_back(fs::weakly_canonical(fs::absolute(file)));
  for (const std::string& path : {line.json, line.trace, line.timeline}) {
    if (path.empty() || (path == to_terminal && path == line.timeline)) continue;
    check_writable(path);
    if (fs::exists(path) && !fs::is_regular_file(path)) continue;
    const fs::path real = fs::weakly_canonical(fs::absolute(path));
    for (const fs::path& other : taken) {
      if (other == real) throw std::runtime_error(path + " is named twice");
    }
    taken.push_back(real);
  }
}

// Here, since the program's own refusal would look like its failure.
void check_model(std::string& model) {
  if (model == "off") model.clear();
  try {
    if (!model.empty()) hip_cpu::model::load_profile(model);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("the model " + model + " is not valid: " + error.what());
  }
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& words) {
  CommandLine line;
  line.build.model = support::environment_variable("HIP_LESSONS_CPU_MODEL");
  try {
    const support::Arguments arguments = support::parse_options(words, options_for(line));
    line.build.files = arguments.operands;
    line.run.arguments = arguments.rest;
  } catch (const support::UnknownOption& error) {
    throw support::UsageError(error.what() +
                              std::string("; the program's own arguments go after --"));
  }
  check_outputs(line);
  check_model(line.build.model);
  line.run.list_operations = !line.trace.empty() || !line.timeline.empty();
  return line;
}

}  // namespace hip_check
