#include "options.hpp"

#include <getopt.h>

#include <algorithm>
#include <cstdlib>

#include "text.hpp"

namespace support {
namespace {

// What getopt_long returns, besides a short option's letter.
constexpr int operand_code = 1;
constexpr int long_option_code = 256;

bool is_long(const std::string& word) { return starts_with(word, "--"); }

// The option that `word` spells in full. getopt_long would also accept --js for --json, and -hI
// for -h -I.
const Option& find_option(const std::vector<Option>& options, const std::string& word) {
  const std::string name = word.substr(0, is_long(word) ? word.find('=') : 2);
  for (const Option& option : options) {
    if (option.name == (option.takes_value ? name : word)) return option;
  }
  throw UnknownOption("unknown option " + word);
}

}  // namespace

Option flag(std::string name, bool& target) {
  return {std::move(name), false, [&target](const std::string&) { target = true; }};
}

Arguments parse_options(std::vector<std::string> words, const std::vector<Option>& options,
                        OptionPlacement placement) {
  // "-" returns operands in order, whatever POSIXLY_CORRECT says, and "+" stops at the first.
  // ":" silences getopt's own messages.
  std::string short_options = placement == OptionPlacement::anywhere ? "-:" : "+:";
  std::vector<option> long_options;
  for (const Option& each : options) {
    if (is_long(each.name)) {
      long_options.push_back({&each.name[2], each.takes_value ? required_argument : no_argument,
                              nullptr, long_option_code});
    } else {
      short_options += each.name.substr(1) + (each.takes_value ? ":" : "");
    }
  }
  long_options.push_back({});

  words.insert(words.begin(), "program");
  const int count = static_cast<int>(words.size());
  std::vector<char*> argv(count + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](auto& word) { return word.data(); });

  Arguments arguments;
  optind = 0;  // restarts getopt
  for (int at = 1;; at = optind) {
    const int code =
        getopt_long(count, argv.data(), short_options.c_str(), long_options.data(), nullptr);
    if (code == -1) break;
    if (code == operand_code) {
      arguments.operands.push_back(words[at]);
      continue;
    }
    const Option& found = find_option(options, words[at]);
    if (code == ':') throw UsageError(found.name + " needs a value");
    found.apply(found.takes_value ? optarg : "");
  }
  arguments.rest.assign(words.begin() + optind, words.end());
  return arguments;
}

std::map<std::string, std::string> parse_settings(const std::vector<std::string>& words,
                                                  const std::vector<std::string>& names) {
  std::map<std::string, std::string> values;
  for (const std::string& name : names) values[name] = "";
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    const auto entry = values.find(word.substr(0, equals));
    if (equals == std::string::npos || entry == values.end()) {
      throw UsageError("unknown setting: " + word);
    }
    entry->second = word.substr(equals + 1);
  }
  return values;
}

std::optional<int> parse_integer(const std::string& text, int min, int max) {
  char* end = nullptr;
  const long value = std::strtol(text.c_str(), &end, 10);
  if (text.empty() || *end != '\0' || value < min || value > max) return std::nullopt;
  return static_cast<int>(value);
}

std::optional<double> parse_number(const std::string& text, double min, double max) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  const bool in_range = value >= min && value <= max;  // false for NaN
  if (text.empty() || *end != '\0' || !in_range) return std::nullopt;
  return value;
}

}  // namespace support
