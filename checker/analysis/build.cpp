// Compiles the user's sources so that every access calls the engine, and links them with it.
#include <algorithm>
#include <future>
#include <set>
#include <stdexcept>

#include "compile.hpp"
#include "configured.hpp"
#include "driver.hpp"
#include "engine/records.hpp"
#include "support/text.hpp"
#include "symbol_table.hpp"

namespace hip_check {
namespace {

namespace fs = std::filesystem;
using support::Command;
using support::output_of;
using support::write_file;
using namespace support::operators;

// Refuses the files for which a compiler's own message would not name the cause.
void require_sources(const std::vector<std::string>& files) {
  if (files.empty()) throw std::runtime_error("no source file was named");
  for (const std::string& file : files) {
    if (fs::is_directory(file)) throw std::runtime_error(file + " is a folder, not a source file");
    const std::string source = support::read_file(file);
    if (source.empty() && files.size() == 1) throw std::runtime_error(file + " is empty");
    if (support::starts_with(source, "\xff\xfe") || support::starts_with(source, "\xfe\xff")) {
      throw std::runtime_error(file +
                               " is in UTF-16, which compilers cannot read: save it as UTF-8");
    }
  }
}

Command preprocessor_flags(const Installation& installation, const BuildOptions& options) {
  // A lesson's own timeline would show nothing but the checker's slowness.
  Command flags = {"-DHIP_LESSONS_NO_TIMELINE", "-I" + installation.runtime_headers.string(),
                   "-include", installation.engine_headers / "visible_builtins.hpp"};
  for (const std::string& folder : options.include_dirs) flags.push_back("-I" + folder);
  for (const std::string& name : options.defines) flags.push_back("-D" + name);
  return flags + Command{"-I" + installation.common_headers.string(),
                         "-I" + installation.compat_headers.string()};
}

// Sends the user's calls of library functions to the engine's hooks. It also makes the user's
// copies of inline functions local. Otherwise the linker would merge them with the engine's, and
// the engine might run instrumented code, or the user code that is not instrumented.
void redirect_symbols(const std::string& object, const std::string& engine,
                      const support::TemporaryFolder& folder) {
  std::set<std::string> hooks;
  for (const Symbol& symbol : symbols_of(engine)) {
    if (symbol.is_function && symbol.is_defined) hooks.insert(symbol.name);
  }
  std::string renamed;
  std::string local = "\n";  // objcopy refuses an empty list
  for (const Symbol& symbol : symbols_of(object)) {
    const std::string hook = "hip_check_hook_" + symbol.name;
    // Placement new is inline. Renamed, it stays weak, and so gives way to its hook.
    if (hooks.count(hook) && (!symbol.is_defined || symbol.name == "_ZnwmPv")) {
      renamed += symbol.name + ' ' + hook + '\n';
    } else if (symbol.is_defined && symbol.is_weak && symbol.is_function) {
      local += symbol.name + '\n';
    }
  }
  write_file(folder / "renamed", renamed);
  write_file(folder / "local", local);
  output_of({"objcopy", "--redefine-syms=" + folder / "renamed",
             "--localize-symbols=" + folder / "local", object},
            "binutils");
}

}  // namespace

Program::Program(Installation installation, BuildOptions options)
    : installation_(std::move(installation)), options_(std::move(options)) {
  require_sources(options_.files);
  const Command compiler = find_compiler();
  const Command compile_command =
      compiler + instrumentation_flags(compiler) + preprocessor_flags(installation_, options_);
  // Few programs use MPI, so the compiler starts without it while the preprocessor finds out.
  std::future<bool> includes_mpi = std::async(std::launch::async, [&] {
    return std::any_of(options_.files.begin(), options_.files.end(), [&](const std::string& file) {
      return hip_cpu::includes_header(compile_command + Command{file}, "mpi.h");
    });
  });
  compiled_ = compile(compile_command);
  uses_mpi_ = includes_mpi.get();
  const MpiFlags mpi = uses_mpi_ ? find_mpi(compiler) : MpiFlags{};
  if (uses_mpi_) compiled_ = compile(compile_command + mpi.compile);
  compiled_ = compiled_ && link(compiler, mpi);
}

std::string Program::executable() const {
  return folder_ / ("bin/" + fs::path(options_.files[0]).stem().string());
}

bool Program::note_output(const support::ProcessResult& step) {
  compiler_output_ += step.output;
  return step.succeeded();
}

bool Program::compile(const Command& command) {
  objects_.clear();
  compiler_output_.clear();
  const hip_cpu::CompileOptions how{
      {true, early_return_hook, dropped_status_hook, end_of_scope_hook},
      "",
      support::Capture::output_and_errors,
      !options_.model.empty()};
  for (const std::string& file : options_.files) {
    objects_.push_back(folder_ / (std::to_string(objects_.size()) + ".o"));
    if (!note_output(
            hip_cpu::compile_hip(command + Command{"-c", file, "-o", objects_.back()}, how))) {
      return false;
    }
  }
  return true;
}

bool Program::link(const Command& compiler, const MpiFlags& mpi) {
  // One section holds all the user's code, so that the engine can recognize it by address.
  const std::string merged = folder_ / "program.o", script = folder_ / "script";
  write_file(script, "SECTIONS { hip_check_code 0 : { *(.text .text.*) } }\n");
  const Command merge = {"ld", "-r", "--force-group-allocation", "-T", script, "-o", merged};
  if (!note_output(support::run_process(merge + objects_))) return false;
  redirect_symbols(merged, installation_.engine_library, folder_);

  fs::create_directory(folder_ / "bin");
  Command command = compiler + Command{"-pthread", "-o", executable(), merged};
  if (uses_mpi_) {
    const std::string hooks = folder_ / "mpi_hooks.cpp";
    write_file(hooks, "#include \"mpi_hooks.hpp\"\n");
    command = command + Command{"-std=c++17", "-I" + installation_.engine_headers.string(), hooks} +
              mpi.compile + mpi.link;
  }
  command = command + Command{"-Wl,--whole-archive", installation_.engine_library,
                              "-Wl,--no-whole-archive", installation_.runtime_library};
  if (*configured::context_library) command.emplace_back(configured::context_library);
  return note_output(support::run_process(command));
}

}  // namespace hip_check
