/// @file
/// Reads a program's options from its usage text, which looks like this:
///
///     What the program does.
///       --size BYTES              what it is for (256M, or 16M without a GPU)
///       --streams 1..1024         what it is for (4)
///       --precision both|f32|f64  what it is for; the first choice is the default
///       --timeline FILE           what it is for
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "../vendor.hpp"
#include "clock.hpp"
#include "options.hpp"
#include "sizes.hpp"
#include "text.hpp"

namespace lesson {

/// Takes the brackets off the end of `help`, and returns the default that they give this backend.
inline std::string take_default(std::string& help) {
  const size_t bracket = help.rfind(" (");
  if (bracket == help.npos) throw std::invalid_argument("it gives no default");
  const std::string text = help.substr(bracket + 2);
  help.erase(bracket);
  const size_t other = text.find(", or ");
  const size_t start = on_cpu && other != text.npos ? other + 5 : 0;
  return text.substr(start, text.find_first_of(", )", start) - start);
}

/// The option that one line of a usage text declares.
inline Option declared_option(const std::string& line) {
  Option option{Option::file, "", ""};
  std::string values;
  std::istringstream words(line);
  std::getline(words >> option.name >> values >> std::ws, option.help);
  if (values == "BYTES") {
    option.kind = Option::size;
    option.number = parse_size(take_default(option.help));
  } else if (const size_t dots = values.find(".."); dots != values.npos) {
    option.kind = Option::count;
    option.least = std::stoull(values);
    option.most = std::stoull(values.substr(dots + 2));
    option.number = std::stoull(take_default(option.help));
    // Modelled times are the same in every run.
    if (option.name == "--repeat" && !modelled_device().empty()) option.number = option.least;
  } else if (values.find('|') != values.npos) {
    option.kind = Option::choice;
    std::istringstream choices(values);
    for (std::string word; std::getline(choices, word, '|');) option.words.push_back(word);
    option.text = option.words[0];
  } else if (values != "FILE") {
    throw std::invalid_argument("expected BYTES, FILE, a range such as 1..9, or choices as in a|b");
  }
  return option;
}

/// Parses a command line that may hold the options of `usage` and `more`, `--device` and `--json`.
inline Options parse_command_line(int argc, char** argv, const std::string& usage,
                                  std::vector<Option> more) {
  std::istringstream lines(usage +
                           "\n  --device 0..1000000  the device to run on (0)"
                           "\n  --json FILE          also write the results as JSON");
  std::string purpose;
  for (std::string line; std::getline(lines, line);) {
    try {
      if (line.rfind("  --", 0) == 0) {
        more.push_back(declared_option(line));
      } else {
        purpose += line + ' ';
      }
    } catch (const std::logic_error& cause) {
      stop(exit_failed, "Cannot read the usage line '" + line + "': " + cause.what());
    }
  }
  return {argc, argv, purpose, more};
}

}  // namespace lesson
