// hip-grader COMMAND [NAME=VALUE...]: the program behind the targets in targets.mk.
// Exit status: 0 done, 1 an exercise did not pass, 2 the request could not be carried out.
#include <pwd.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "commands.hpp"
#include "support/options.hpp"

namespace grader {
namespace {

namespace fs = std::filesystem;

std::string login_name() {
  if (const passwd* user = getpwuid(getuid())) return user->pw_name;
  const char* name = std::getenv("USER");
  return name ? name : "unknown";
}

// Not every shell expands the tilde in NAME=~/file.
Path full_path(const std::string& text) {
  const char* home = std::getenv("HOME");
  if (home && text.rfind("~/", 0) == 0) return Path(home) / text.substr(2);
  return fs::absolute(text).lexically_normal();
}

// The file extension is required, so that a typing mistake cannot overwrite somebody's program.
Path grades_path(const std::string& name, const std::string& text, const std::string& extension) {
  if (text.empty()) return {};
  Path path = full_path(text);
  const std::string setting = name + "=" + text;
  if (path.extension() != extension)
    throw std::runtime_error(setting + " must end in " + extension);
  if (access(path.parent_path().c_str(), W_OK) != 0) {
    throw std::runtime_error(setting + ": its folder is missing, or cannot be written");
  }
  return path;
}

double parse_seconds(const std::string& text) {
  const double seconds = support::parse_number(text, 0, 86400).value_or(0);
  if (seconds > 0) return seconds;
  throw std::runtime_error("TIME_LIMIT=" + text +
                           " is not a number of seconds above 0, up to 86400");
}

Request parse(int argc, char** argv) {
  std::map<std::string, std::string> values = support::parse_settings(
      {argv + 2, argv + argc}, {"ROOT", "WORKSPACE", "LESSON", "EX", "LEARNER", "JSON", "CSV",
                                "TIME_LIMIT", "BUILD", "CMAKE"});
  const auto value_or = [&](const char* name, const std::string& otherwise) {
    return values[name].empty() ? otherwise : values[name];
  };
  Request request;
  request.command = argv[1];
  request.root = full_path(value_or("ROOT", "."));
  // WORKSPACE may be set once for all lessons, so it counts from the root and not from here.
  const std::string workspace = value_or("WORKSPACE", "workspace");
  request.workspace = full_path(workspace[0] == '~' ? Path(workspace) : request.root / workspace);
  if (fs::exists(request.workspace / "tools" / "grader")) {
    throw std::runtime_error("WORKSPACE must be a folder of its own, not the course itself");
  }
  request.lesson = values["LESSON"];
  request.exercise = values["EX"];
  request.learner = value_or("LEARNER", login_name());
  request.json = grades_path("JSON", values["JSON"], ".json");
  request.csv = grades_path("CSV", values["CSV"], ".csv");
  if (!values["TIME_LIMIT"].empty()) request.timeout_s = parse_seconds(values["TIME_LIMIT"]);
  request.build = request.root / value_or("BUILD", "build/cpu");
  request.cmake = value_or("CMAKE", request.cmake);
  return request;
}

}  // namespace
}  // namespace grader

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs(
        "Usage: hip-grader exercise|grade|hint|solution|reset|progress|try [NAME=VALUE...]\n"
        "The make targets of the same names call it. See docs/exercises.md.\n",
        stderr);
    return 2;
  }
  try {
    return grader::run_request(grader::parse(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "make %s: %s\n", argv[1], error.what());
    return 2;
  }
}
