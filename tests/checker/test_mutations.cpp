// Takes each wait out of lessons 03 to 06 in turn, and expects hip-check to exit 1. A lesson is
// compiled once, with every wait behind a switch.
// Usage: test_mutations QUICK_ARGS.txt
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <sstream>

#include "analysis/driver.hpp"

namespace {

using namespace hip_check;

// Waits that no result depends on, as "source function N" for the function's (or struct's) Nth
// wait.
constexpr const char* ends_timing =
    "ends the timing; the hipMemcpy after it waits for blocking streams";
constexpr const char* starts_timing =
    "keeps a memset out of the timing; stream order does the rest";
constexpr const char* for_cuda =
    "hipMemcpy has waited; only CUDA's may return before the data arrives";
const std::map<std::string, std::string> not_needed_for_results = {
    {"03_streams/main.hip on_the_null_stream 1", ends_timing},
    {"03_streams/main.hip on_four_streams 1", ends_timing},
    {"03_streams/main.hip in_two_halves 1", ends_timing},
    {"03_streams/main.hip checked 1", for_cuda},
    {"03_streams/waiting.hip Task 1", starts_timing},
    {"04_async_overlap/main.hip compare_forms 1", starts_timing},
    {"04_async_overlap/pipeline.hip compare_forms 1", starts_timing},
    {"06_pinned_memory/main.hip round_trip 1", starts_timing},
    {"06_pinned_memory/staging.hip staged 1", ends_timing},
    {"06_pinned_memory/staging.hip upload 1", for_cuda},
    {"06_pinned_memory/staging.hip compare_uploads 1", starts_timing},
};

struct Wait {
  int line;
  std::string name;
};

bool is_wait(const std::string& line) {
  for (const char* call : {"hipStreamSynchronize", "hipDeviceSynchronize", "hipEventSynchronize",
                           "hipStreamWaitEvent"}) {
    if (line.find(std::string("HIP_CHECK(") + call + "(") != std::string::npos) return true;
  }
  return false;
}

// Writes the source with its waits behind the switch, each still on its line, and lists them.
std::vector<Wait> write_mutable_copy(const std::string& source, const std::string& copy) {
  std::ifstream in(TESTS "/../../" + source);
  std::ofstream out(copy);
  out << "#include <cstdlib>\n"
         "#define UNLESS_REMOVED __LINE__ == std::atoi(std::getenv(\"REMOVED\")) ? void() :\n"
         "#line 1\n";
  std::vector<Wait> waits;
  std::string function;
  int count = 0;
  int number = 1;
  for (std::string line; std::getline(in, line); ++number) {
    const size_t bracket = line.rfind("struct ", 0) == 0 ? line.find(" {") : line.find('(');
    if (bracket != std::string::npos && std::isalpha(line[0])) {
      const size_t start = line.rfind(' ', bracket - 1) + 1;
      function = line.substr(start, bracket - start);
      count = 0;
    }
    if (is_wait(line)) {
      std::ostringstream name;
      name << source << ' ' << function << ' ' << ++count;
      waits.push_back({number, name.str()});
      line.insert(line.find("HIP_CHECK("), "UNLESS_REMOVED ");
    }
    out << line << '\n';
  }
  return waits;
}

struct Tally {
  int caught = 0;
  int excused = 0;
  int failures = 0;
};

void mutate(const std::string& source, const std::vector<std::string>& arguments, Tally& tally) {
  const TemporaryFolder folder;
  const std::vector<Wait> waits = write_mutable_copy(source, folder / "lesson.hip");
  const Program program(Installation::find(), {{folder / "lesson.hip"}});
  const auto status_without = [&](int line) {
    RunOptions options;
    options.arguments = arguments;
    options.environment = {"REMOVED=" + std::to_string(line)};
    options.capture_output = true;
    options.timeout_s = 60;
    return exit_status_of(program.run(options));
  };
  if (status_without(0) != 0) {
    std::cout << source << " is not clean as it stands\n" << program.compiler_output();
    ++tally.failures;
    return;
  }
  for (const Wait& wait : waits) {
    const int status = status_without(wait.line);
    const auto excuse = not_needed_for_results.find(wait.name);
    std::cout << wait.name << " (line " << wait.line << "): ";
    if (status == 1) {
      std::cout << "caught\n";
      ++tally.caught;
    } else if (excuse != not_needed_for_results.end()) {
      std::cout << excuse->second << '\n';
      ++tally.excused;
    } else {
      std::cout << "MISSED, exit status " << status << '\n';
      ++tally.failures;
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ifstream lessons(argv[1]);
  Tally tally;
  for (std::string line; std::getline(lessons, line);) {
    std::istringstream words(line);
    std::string program, source;
    words >> program >> source;
    if (source < "03" || source > "07") continue;
    mutate(source, {std::istream_iterator<std::string>(words), {}}, tally);
  }
  std::cout << tally.caught << " caught, " << tally.excused << " not needed, " << tally.failures
            << " failures\n";
  return tally.caught > 0 && tally.failures == 0 ? 0 : 1;
}
