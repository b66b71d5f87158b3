// Compiles the user's sources so that every access calls the engine, and links them with it.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <iterator>
#include <set>
#include <sstream>

#include "compile.hpp"
#include "configured.hpp"
#include "driver.hpp"
#include "process.hpp"

namespace hip_check {
namespace {

namespace fs = std::filesystem;

constexpr const char* mpi_packages = "libopenmpi-dev and openmpi-bin";

Command operator+(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

Command words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// $CXX, or else the compiler that built the runtime, or else the system's.
Command find_compiler() {
  const char* chosen = std::getenv("CXX");
  if (chosen && access(chosen, X_OK) == 0) return {chosen};
  if (chosen && !words_of(chosen).empty()) return words_of(chosen);
  return {access(configured::compiler, X_OK) == 0 ? configured::compiler : "c++"};
}

// Optimisation, built-in functions and fortification would all hide accesses.
Command checking_flags(const Command& compiler) {
  const Command common = words_of(
      "-std=gnu++17 -O0 -gdwarf-4 -g1 -w -pthread -fsanitize=thread -fno-omit-frame-pointer "
      "-fno-builtin -U_FORTIFY_SOURCE -DHIP_LESSONS_NO_TIMELINE");
  const std::string version = output_of(compiler + Command{"--version"}, "g++ or clang");
  if (version.find("clang") == std::string::npos) {
    Command flags = common + Command{"-fsanitize=bounds", "-fno-gnu-unique"};
    if (std::stoi(output_of(compiler + Command{"-dumpversion"}, "g++")) < 11) return flags;
    return flags + Command{"--param=tsan-distinguish-volatile=1",
                           "--param=tsan-instrument-func-entry-exit=0"};
  }
  return common + words_of(
                      "-fsanitize=array-bounds -mllvm -tsan-distinguish-volatile "
                      "-mllvm -tsan-instrument-read-before-write "
                      "-mllvm -tsan-instrument-func-entry-exit=0");
}

struct MpiFlags {
  Command compile;
  Command link;
};

MpiFlags find_mpi() {
  const Command words = words_of(output_of({"mpicxx", "-show"}, mpi_packages));
  MpiFlags flags{{"-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"}, {}};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const bool compiles = words[i].rfind("-I", 0) == 0 || words[i].rfind("-D", 0) == 0;
    (compiles ? flags.compile : flags.link).push_back(words[i]);
  }
  return flags;
}

bool includes_mpi(const std::string& source) {
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    std::string packed;
    for (const std::string& word : words_of(line)) packed += word;
    if (packed.rfind("#include<mpi.h>", 0) == 0 || packed.rfind("#include\"mpi.h\"", 0) == 0) {
      return true;
    }
  }
  return false;
}

// The symbols of an object or archive that nm shows with this letter and type.
std::set<std::string> symbols_in(const std::string& table, const std::string& letter,
                                 const std::string& type = "") {
  std::set<std::string> names;
  std::istringstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("|   " + letter + "  |") == std::string::npos) continue;
    if (!type.empty() && line.find(" " + type + "|") == std::string::npos) continue;
    names.insert(line.substr(0, line.find_first_of(" |")));
  }
  return names;
}

// Sends the user's calls of library functions to the engine's stand-ins. It also makes the user's
// copies of inline functions private: the engine must not run them, nor the user the engine's.
void redirect_symbols(const std::string& object, const std::string& engine,
                      const TemporaryFolder& folder) {
  const std::string own = output_of({"nm", "-g", "--format=sysv", object}, "binutils");
  const std::set<std::string> hooks =
      symbols_in(output_of({"nm", "-g", "--format=sysv", engine}, "binutils"), "T");
  std::ostringstream renamed;
  for (const char* undefined : {"U", "w"}) {
    for (const std::string& name : symbols_in(own, undefined)) {
      const std::string hook = "hip_check_hook_" + name;
      if (hooks.count(hook)) renamed << name << ' ' << hook << '\n';
    }
  }
  std::string local = "\n";  // objcopy refuses an empty list
  for (const std::string& name : symbols_in(own, "W", "FUNC")) local += name + '\n';
  write_file(folder / "renamed", renamed.str());
  write_file(folder / "local", local);
  output_of({"objcopy", "--redefine-syms=" + folder / "renamed",
             "--localize-symbols=" + folder / "local", object},
            "binutils");
}

}  // namespace

Installation Installation::find() {
  const fs::path top = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const fs::path installed = top / "lib" / "hip-lessons";
  const Installation candidates[] = {
      {top / "include" / "hip-lessons", installed / fs::path(configured::engine).filename(),
       installed / fs::path(configured::runtime).filename()},
      {top / configured::common, top / configured::engine, top / configured::runtime}};
  for (const Installation& place : candidates) {
    if (fs::exists(place.common) && fs::exists(place.engine) && fs::exists(place.runtime)) {
      return {fs::canonical(place.common), place.engine, place.runtime};
    }
  }
  throw std::runtime_error("cannot find the checker's headers and libraries under " + top.string() +
                           ": run 'make hip-check', or install again");
}

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  std::string pattern = fs::absolute(parent && *parent ? parent : "/tmp") / "hip-check-XXXXXX";
  if (!mkdtemp(pattern.data())) {
    throw std::runtime_error("cannot make a folder in " + fs::path(pattern).parent_path().string() +
                             ": " + std::strerror(errno) + ". Set TMPDIR to another.");
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Program::Program(Installation installation, BuildOptions options)
    : installation_(std::move(installation)),
      options_(std::move(options)),
      compiler_(find_compiler()) {
  if (options_.files.empty()) throw std::runtime_error("no source file was named");
  for (const std::string& file : options_.files) {
    if (fs::is_directory(file)) throw std::runtime_error(file + " is a folder, not a source file");
    const std::string source = read_file(file);
    if (source.empty() && options_.files.size() == 1) throw std::runtime_error(file + " is empty");
    if (source.rfind("\xff\xfe", 0) == 0 || source.rfind("\xfe\xff", 0) == 0) {
      throw std::runtime_error(file +
                               " is in UTF-16, which compilers cannot read: save it as UTF-8");
    }
    uses_mpi_ |= includes_mpi(source);
  }
  compiled_ = build();
  // It may be one of the program's own headers that includes MPI's.
  if (!compiled_ && !uses_mpi_ && compiler_output_.find("mpi.h") != std::string::npos) {
    uses_mpi_ = true;
    compiled_ = build();
  }
}

std::string Program::executable() const {
  return folder_ / ("bin/" + fs::path(options_.files[0]).stem().string());
}

bool Program::build() {
  const MpiFlags mpi = uses_mpi_ ? find_mpi() : MpiFlags{};
  const fs::path top = installation_.common.parent_path();
  const bool installed = !fs::exists(top / "checker");
  const fs::path backend = (installed ? installation_.common : top) / "backends" / "cpu";
  Command compile = compiler_ + checking_flags(compiler_) + mpi.compile;
  compile.push_back("-I" + (backend / "include").string());
  for (const std::string& folder : options_.include_dirs) compile.push_back("-I" + folder);
  for (const std::string& name : options_.defines) compile.push_back("-D" + name);
  compile.push_back("-I" + installation_.common.string());

  Command objects;
  for (const std::string& file : options_.files) {
    objects.push_back(folder_ / (std::to_string(objects.size()) + ".o"));
    const Command command = compile + Command{"-c", file, "-o", objects.back()};
    const Ending ending = run_in_child([&] { return hip_cpu::compile_hip(command, {true}); });
    compiler_output_ = ending.output;
    if (!ending.succeeded()) return false;
  }
  if (!uses_mpi_) return link(objects, {});
  write_file(folder_ / "mpi_hooks.cpp", "#include \"mpi_hooks.hpp\"\n");
  return link(objects, Command{"-std=c++17", "-I" + (top / "checker" / "engine").string(),
                               folder_ / "mpi_hooks.cpp"} +
                           mpi.compile + mpi.link);
}

bool Program::link(const Command& objects, const Command& extras) {
  const auto step = [&](const Command& command) {
    const Ending ending = run_process(command);
    compiler_output_ += ending.output;
    return ending.succeeded();
  };
  // One section holds all the user's code, so that the engine can tell it by address.
  const std::string merged = folder_ / "program.o";
  write_file(folder_ / "script", "SECTIONS { hip_check_code 0 : { *(.text .text.*) } }\n");
  if (!step(
          Command{"ld", "-r", "--force-group-allocation", "-T", folder_ / "script", "-o", merged} +
          objects)) {
    return false;
  }
  redirect_symbols(merged, installation_.engine, folder_);
  fs::create_directory(folder_ / "bin");
  Command command = compiler_ + Command{"-pthread", "-o", executable(), merged} + extras +
                    Command{"-Wl,--whole-archive", installation_.engine, "-Wl,--no-whole-archive",
                            installation_.runtime};
  if (*configured::context_library) command.emplace_back(configured::context_library);
  return step(command);
}

}  // namespace hip_check
