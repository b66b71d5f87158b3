#include "compile.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern char** environ;

namespace hip_cpu {
namespace {

using Words = std::vector<std::string>;
using Names = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view word, Names prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](std::string_view prefix) {
    return word.substr(0, prefix.size()) == prefix;
  });
}

bool is_any(std::string_view word, Names names) {
  return std::find(names.begin(), names.end(), word) != names.end();
}

std::string without_ending(const std::string& path) {
  const size_t dot = path.find_last_of("./");
  return dot != std::string::npos && path[dot] == '.' ? path.substr(0, dot) : path;
}

bool takes_value(std::string_view option) {
  return is_any(option, {"-o",
                         "-x",
                         "-I",
                         "-D",
                         "-U",
                         "-L",
                         "-l",
                         "-MF",
                         "-MT",
                         "-MQ",
                         "-include",
                         "-imacros",
                         "-isystem",
                         "-iquote",
                         "-idirafter",
                         "-isysroot",
                         "--sysroot",
                         "-target",
                         "-arch",
                         "--param",
                         "-mllvm",
                         "-Xclang",
                         "-Xpreprocessor",
                         "-Xassembler",
                         "-Xlinker"});
}

// A compiler's command line, sorted by the step that needs each part.
struct Command {
  Words both;   // starts with the compiler
  Words first;  // for the preprocessor, before any header
  Words preprocessor;
  Words linker;
  Words sources;
  std::string output;
  bool compile_only = false;

  explicit Command(const Words& words) {
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      const bool has_value = takes_value(word) && i + 1 < words.size();
      if (word == "-c") {
        compile_only = true;
      } else if (starts_with_any(word, {"-o"})) {
        output = has_value ? words[i + 1] : word.substr(2);
      } else if (!starts_with_any(word, {"-x"})) {
        Words& part = part_for(word, i);
        part.push_back(word);
        if (has_value) part.push_back(words[i + 1]);
      }
      if (has_value) ++i;
    }
  }

  Words& part_for(const std::string& word, size_t position) {
    if (starts_with_any(word, {"-I", "-D", "-U", "-M", "-i", "-Wp,", "-Xpreprocessor"})) {
      return preprocessor;
    }
    if (starts_with_any(word, {"-l", "-L", "-Wl,", "-Xlinker"})) return linker;
    if (position == 0 || starts_with_any(word, {"-", "@"})) return both;
    const std::string ending = word.substr(without_ending(word).size());
    if (is_any(ending, {".o", ".a", ".so", ".dylib"})) return linker;
    // As in "ccache g++".
    const bool is_compiler = position == 1 && word.find("++") != std::string::npos &&
                             !is_any(ending, {".hip", ".cu", ".cpp", ".cc", ".cxx", ".c++"});
    return is_compiler ? both : sources;
  }

  bool has(Names options) const {
    return std::any_of(preprocessor.begin(), preprocessor.end(),
                       [&](const std::string& word) { return starts_with_any(word, options); });
  }
};

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

// Left to itself, the preprocessor would name the dependency file and its target after the
// temporary file.
Words dependency_options(const Command& command) {
  Words options;
  if (!command.has({"-MD", "-MMD"})) return options;
  if (!command.has({"-MF"})) options = {"-MF", without_ending(command.output) + ".d"};
  return command.has({"-MT", "-MQ"}) ? options : options + Words{"-MQ", command.output};
}

int complain(const char* what, const std::string& name, int error, int status) {
  std::fprintf(stderr, "hip-cpu-cc: cannot %s %s: %s\n", what, name.c_str(), std::strerror(error));
  return status;
}

bool rewrite_file(const std::string& path, const RewriteOptions& options) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return false;
  std::string text;
  char buffer[65536];
  while (const size_t count = std::fread(buffer, 1, sizeof buffer, file))
    text.append(buffer, count);
  std::fclose(file);
  text = rewrite(text, options);
  file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && written;
}

int compile_through(const std::string& temporary, const Command& command,
                    const RewriteOptions& options) {
  // GPU compilers know the qualifiers before any #include, so the header comes first.
  const int status = run_command(
      command.both + command.first +
      Words{"-E", "-D__HIP_CPU_REWRITE__", "-include", "hip/hip_runtime.h"} + command.preprocessor +
      dependency_options(command) + Words{"-x", "c++", command.sources[0], "-o", temporary});
  if (status != 0) return status;
  if (!rewrite_file(temporary, options)) return complain("rewrite", temporary, errno, 1);
  return run_command(command.both + Words{temporary, "-o", command.output} +
                     (command.compile_only ? Words{"-c"} : command.linker));
}

}  // namespace

int run_command(const std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ);
  if (error != 0) return complain("run", command[0], error, 127);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return complain("wait for", command[0], errno, 127);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int compile_hip(const std::vector<std::string>& words, const RewriteOptions& options,
                const std::string& precompiled) {
  Command command(words);
  if (!precompiled.empty()) command.first = {"-fpch-preprocess", "-include", precompiled};
  if (command.sources.empty()) return run_command(words);  // such as linking, or --version
  if (command.sources.size() > 1) {
    std::fprintf(stderr, "hip-cpu-cc: give one source at a time, not both %s and %s\n",
                 command.sources[0].c_str(), command.sources[1].c_str());
    return 2;
  }
  if (command.output.empty()) {
    const std::string stem = without_ending(command.sources[0]);
    command.output = command.compile_only ? stem.substr(stem.rfind('/') + 1) + ".o" : "a.out";
  }
  const char* folder = std::getenv("TMPDIR");
  std::string temporary = folder != nullptr && *folder != '\0' ? folder : "/tmp";
  temporary += "/hip-cpu-cc-XXXXXX.ii";
  const int descriptor = mkstemps(temporary.data(), 3);
  if (descriptor < 0) return complain("create", temporary, errno, 1);
  close(descriptor);
  const int status = compile_through(temporary, command, options);
  std::remove(temporary.c_str());
  return status;
}

}  // namespace hip_cpu
