// Command-line options, on top of getopt_long.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace support {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct UnknownOption : UsageError {
  using UsageError::UsageError;
};

struct Option {
  std::string name;  // with its dashes: "-I" or "--json"
  bool takes_value = false;
  std::function<void(const std::string& value)> apply;
};

// An option without a value, which sets `target`.
Option flag(std::string name, bool& target);

enum class OptionPlacement {
  anywhere,        // before, between and after the operands
  before_operands  // the first operand ends the options, as for a command that starts another
};

struct Arguments {
  std::vector<std::string> operands;
  std::vector<std::string> rest;  // what follows the end of the options, untouched
};

// Applies the options in `words`, which do not include the program's name, from left to right.
// A value may be written as -Idir, -I dir, --json=file or --json file, and "--" ends the options.
// Options may not be abbreviated or bundled, so adding one never changes what a command means.
Arguments parse_options(std::vector<std::string> words, const std::vector<Option>& options,
                        OptionPlacement placement = OptionPlacement::anywhere);

// Reads words of the form NAME=VALUE, as make takes them. The result has an entry for each of
// `names`, which is empty if it was not given.
std::map<std::string, std::string> parse_settings(const std::vector<std::string>& words,
                                                  const std::vector<std::string>& names);

// These return nothing unless all of `text` is a number from `min` to `max`.
std::optional<int> parse_integer(const std::string& text, int min, int max);
std::optional<double> parse_number(const std::string& text, double min, double max);

}  // namespace support
