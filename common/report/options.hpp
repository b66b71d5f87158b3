/// @file
/// Command-line options. A bad one gets one line that names the cause, and exit status 2.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "sizes.hpp"
#include "text.hpp"

namespace lesson {

/// One option and its value. report/usage.hpp makes them.
struct Option {
  /// What sort of value the option takes.
  enum Kind { size, count, choice, file };
  Kind kind;                         ///< What sort of value it takes.
  std::string name;                  ///< Such as "--size".
  std::string help;                  ///< Its line in `--help`.
  size_t number = 0;                 ///< The value of a size or a count.
  size_t least = 0;                  ///< The smallest count allowed.
  size_t most = 0;                   ///< The largest count allowed.
  std::string text{};                ///< The value of a choice or a file.
  std::vector<std::string> words{};  ///< The choices allowed.
  bool given = false;                ///< Whether the user set it.
};

/// A parsed command line.
class Options {
 public:
  /// Parses the arguments, or exits: with status 0 after `--help`, with 2 after a mistake.
  Options(int argc, char** argv, const std::string& purpose, std::vector<Option> options)
      : program_(argv[0]), options_(std::move(options)) {
    program_.erase(0, program_.rfind('/') + 1);
    for (int at = 1; at < argc; ++at) {
      const std::string word = argv[at];
      if (word == "--help" || word == "-h") print_help(purpose);
      const std::string name = word.substr(0, word.find('='));
      const size_t index = index_of(name);
      if (index == options_.size()) refuse("unknown option '" + name + "'; try --help");

      const bool value_follows = at + 1 < argc && std::string(argv[at + 1]).rfind("--", 0) != 0;
      std::string value;
      if (name != word) {
        value = word.substr(name.size() + 1);
      } else if (value_follows) {
        value = argv[++at];
      }
      // The shell splits an unquoted "256 MiB" in two.
      if (options_[index].kind == Option::size && at + 1 < argc && unit_bytes(argv[at + 1]) != 0) {
        value += std::string(" ") + argv[++at];
      }
      set(options_[index], value);
    }
  }

  /// The option called `name`, which the program must have declared.
  const Option& operator[](const std::string& name) const { return options_.at(index_of(name)); }
  /// Whether the program declared an option called `name`.
  bool has(const std::string& name) const { return index_of(name) < options_.size(); }
  /// Every option.
  const std::vector<Option>& all() const { return options_; }
  /// Behaves from now on as if no file had been asked for.
  void forget_files() {
    for (Option& option : options_) option.given = option.given && option.kind != Option::file;
  }
  /// The program's name, without its folder.
  const std::string& program() const { return program_; }
  /// Exits with status 2 and one line.
  [[noreturn]] void refuse(const std::string& cause) const {
    stop(exit_usage, program_ + ": " + cause);
  }

 private:
  size_t index_of(const std::string& name) const {
    size_t index = 0;
    while (index < options_.size() && options_[index].name != name) ++index;
    return index;
  }

  static std::string choices(const Option& option) {
    std::string list;
    for (const std::string& word : option.words) list += (list.empty() ? "" : "|") + word;
    return list;
  }

  static size_t parse_count(const Option& option, const std::string& text) {
    const bool digits = text.size() < 19 && text.find_first_not_of("0123456789") == text.npos;
    if (!digits || std::stoull(text) < option.least || std::stoull(text) > option.most) {
      throw std::invalid_argument(
          format("expected a whole number from %zu to %zu", option.least, option.most));
    }
    return std::stoull(text);
  }

  void set(Option& option, const std::string& value) const {
    if (value.empty()) refuse(option.name + " needs a value");
    option.given = true;
    option.text = value;
    try {
      if (option.kind == Option::size) option.number = parse_size(value);
      if (option.kind == Option::count) option.number = parse_count(option, value);
      if (option.kind == Option::choice &&
          std::count(option.words.begin(), option.words.end(), value) == 0) {
        throw std::invalid_argument("expected " + choices(option));
      }
    } catch (const std::invalid_argument& cause) {
      refuse(option.name + " " + value + ": " + cause.what());
    }
  }

  [[noreturn]] void print_help(const std::string& purpose) const {
    std::printf("Usage: %s [OPTION...]\n%s\n", program_.c_str(), wrap("", purpose).c_str());
    for (const Option& option : options_) {
      const std::string shapes[] = {"BYTES", "N", choices(option), "FILE"};
      const std::string values[] = {format_bytes(option.number), std::to_string(option.number),
                                    option.text, ""};
      const std::string lead =
          format("  %-26s ", (option.name + " " + shapes[option.kind]).c_str());
      const std::string& value = values[option.kind];
      std::fputs(wrap(lead, option.help + (value.empty() ? "" : " (" + value + ")")).c_str(),
                 stdout);
    }
    std::printf(
        "\nSizes look like 4096, 64k, 256M or 1.5GiB; all units are binary.\n"
        "Exit status: 0 verified, 1 wrong result or HIP error, 2 bad usage, 77 no device.\n");
    exit_status = exit_verified;
    std::exit(exit_status);
  }

  std::string program_;
  std::vector<Option> options_;
};

}  // namespace lesson
