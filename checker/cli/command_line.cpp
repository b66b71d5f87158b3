#include "command_line.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace hip_check {

const char* const usage = R"(Usage: hip-check FILE... [OPTION...] [-- ARGS]

Compiles a HIP program, runs it on the CPU with ARGS, and names the lines at which it
works only by luck. It needs no GPU.

  -I DIR             look for headers in DIR
  -D NAME[=VALUE]    define a macro
  --wavefront 32|64  threads in a wavefront (64)
  --devices N        GPUs that the program sees (1)
  --ranks N          MPI ranks, for a program that includes mpi.h (2)
  --timeout SECONDS  stop the program after this long (no limit)
  --stall SECONDS    a standstill this long is a deadlock (5)
  --strict           let warnings count as mistakes
  --json FILE        write the findings
  --trace FILE       write every operation, with its times and what it waited for
  --timeline FILE    draw the run: FILE.svg, or FILE.json for Perfetto
  --help, --version

Exit status: 0 clean; 1 mistakes found; 2 bad usage, or it did not compile;
3 no mistake found, but the program failed. CXX chooses the compiler.
)";

namespace {

namespace fs = std::filesystem;

[[noreturn]] void reject(const std::string& option, const std::string& wanted,
                         const std::string& value) {
  throw std::runtime_error(option + " needs " + wanted + ", not '" + value + "'");
}

double seconds_from(const std::string& option, const std::string& value) {
  char* end = nullptr;
  const double seconds = std::strtod(value.c_str(), &end);
  if (*end != '\0' || !(seconds >= 0.01 && seconds <= 1e6)) {
    reject(option, "seconds from 0.01 to 1000000", value);
  }
  return seconds;
}

int count_from(const std::string& option, const std::string& value, int most) {
  char* end = nullptr;
  const long count = std::strtol(value.c_str(), &end, 10);
  if (*end != '\0' || count < 1 || count > most) {
    reject(option, "a number from 1 to " + std::to_string(most), value);
  }
  return static_cast<int>(count);
}

// False if there is no such option.
bool set_option(CommandLine& line, const std::string& option, const std::string& value) {
  if (option == "-I") {
    line.build.include_dirs.push_back(value);
  } else if (option == "-D") {
    line.build.defines.push_back(value);
  } else if (option == "--wavefront") {
    if (value != "32" && value != "64") reject(option, "32 or 64", value);
    line.run.wavefront = std::stoi(value);
  } else if (option == "--ranks") {
    line.run.ranks = count_from(option, value, 256);
  } else if (option == "--devices") {
    line.run.environment.push_back("HIP_LESSONS_CPU_DEVICES=" +
                                   std::to_string(count_from(option, value, 16)));
  } else if (option == "--timeout") {
    line.run.timeout_s = seconds_from(option, value);
  } else if (option == "--stall") {
    line.run.stall_s = seconds_from(option, value);
  } else if (option == "--json") {
    line.json = value;
  } else if (option == "--trace") {
    line.trace = value;
  } else if (option == "--timeline") {
    const fs::path ending = fs::path(value).extension();
    if (ending != ".svg" && ending != ".json") reject(option, "FILE.svg or FILE.json", value);
    line.timeline = value;
  } else {
    return false;
  }
  if (value.empty()) throw std::runtime_error(option + " needs a value");
  return true;
}

// Without touching the file, so that a run that fails loses nothing.
void check_writable(const std::string& path) {
  const fs::path ending = fs::path(path).extension();
  // `--json main.hip`, with the file's name forgotten, must not cost the user a source.
  if (ending == ".hip" || ending == ".cpp" || ending == ".cu") {
    throw std::runtime_error("will not write results to " + path + ", which names a source file");
  }
  if (fs::is_directory(path)) throw std::runtime_error("cannot write " + path + ": it is a folder");
  const fs::path target =
      fs::exists(path) ? fs::path(path) : fs::absolute(path).parent_path() / ".";
  if (access(target.c_str(), W_OK) != 0) {
    throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
  }
}

void check_outputs(const CommandLine& line) {
  std::vector<fs::path> taken;
  taken.reserve(line.build.files.size() + 3);
  for (const std::string& file : line.build.files)
    taken.push_back(fs::weakly_canonical(fs::absolute(file)));
  for (const std::string& path : {line.json, line.trace, line.timeline}) {
    if (path.empty()) continue;
    check_writable(path);
    if (fs::exists(path) && !fs::is_regular_file(path)) continue;
    const fs::path real = fs::weakly_canonical(fs::absolute(path));
    for (const fs::path& other : taken) {
      if (other == real) throw std::runtime_error(path + " is named twice");
    }
    taken.push_back(real);
  }
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& words) {
  CommandLine line;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      line.run.arguments.assign(word + 1, words.end());
      break;
    }
    if (*word == "--help" || *word == "-h") {
      line.help = true;
    } else if (*word == "--version") {
      line.version = true;
    } else if (*word == "--strict") {
      line.strict = true;
    } else if (word->size() < 2 || word->front() != '-') {
      line.build.files.push_back(*word);
    } else {
      const bool is_long = (*word)[1] == '-';
      const std::string typed = *word;
      const std::string option = typed.substr(0, is_long ? typed.find('=') : 2);
      std::string value;
      if (option != typed) value = typed.substr(option.size() + (is_long ? 1 : 0));
      if (option == typed && word + 1 != words.end()) value = *++word;
      if (!set_option(line, option, value)) {
        throw std::runtime_error("unknown option " + typed +
                                 "; the program's own arguments go after --");
      }
    }
  }
  check_outputs(line);
  line.run.list_operations = !line.trace.empty() || !line.timeline.empty();
  return line;
}

}  // namespace hip_check
