#include "support/options.hpp"

#include <gtest/gtest.h>

#include "failure.hpp"

namespace {

using namespace support;
using Words = std::vector<std::string>;

class Options : public testing::Test {
 protected:
  Arguments parse(const Words& words, OptionPlacement placement = OptionPlacement::anywhere) {
    const auto keep = [this](const std::string& value) { values.push_back(value); };
    return parse_options(
        words, {{"-I", true, keep}, {"--json", true, keep}, flag("-h", help), flag("--help", help)},
        placement);
  }

  Words values;
  bool help = false;
};

TEST_F(Options, ValuesAreAttachedOrSeparateAndKeepTheirOrder) {
  const Arguments arguments =
      parse({"a", "-Ix", "--json", "--help", "-", "-I", "y", "--json=b=c", "--json="});
  EXPECT_EQ(values, (Words{"x", "--help", "y", "b=c", ""}));
  EXPECT_EQ(arguments.operands, (Words{"a", "-"}));
  EXPECT_FALSE(help);
}

TEST_F(Options, TwoDashesEndThem) {
  EXPECT_EQ(parse({"a", "-h", "--", "--json", "--", "b"}).rest, (Words{"--json", "--", "b"}));
  EXPECT_TRUE(help);
  EXPECT_EQ(values, Words{});
}

TEST_F(Options, TheFirstOperandCanEndThem) {
  EXPECT_EQ(parse({"-Ix", "g++", "-Iy", "-O2"}, OptionPlacement::before_operands).rest,
            (Words{"g++", "-Iy", "-O2"}));
  EXPECT_EQ(values, Words{"x"});
}

TEST_F(Options, AbbreviationsAndBundlesAreUnknown) {
  for (const std::string word : {"--js", "-hIx", "--help=yes", "-x", "--size"}) {
    EXPECT_EQ(failure_of<UnknownOption>([&] { parse({word, "value"}); }), "unknown option " + word);
  }
  EXPECT_EQ(parse({"after", "a failure"}).operands, (Words{"after", "a failure"}));
}

TEST_F(Options, AMissingValueIsNamed) {
  EXPECT_EQ(failure_of<UsageError>([&] { parse({"a", "-I"}); }), "-I needs a value");
  EXPECT_EQ(failure_of<UsageError>([&] { parse({"--json"}); }), "--json needs a value");
}

TEST(Settings, TheLastOfEachCountsAndOthersAreRefused) {
  const std::map<std::string, std::string> expected = {{"A", "x=y"}, {"B", ""}};
  EXPECT_EQ(parse_settings({"A=1", "A=x=y"}, {"A", "B"}), expected);
  EXPECT_THROW(parse_settings({"C=1"}, {"A"}), UsageError);
  EXPECT_THROW(parse_settings({"A"}, {"A"}), UsageError);
}

TEST(Numbers, OnlyAWholeNumberInRangeIsAccepted) {
  EXPECT_EQ(parse_integer("16", 1, 16), 16);
  EXPECT_EQ(parse_number("1e-2", 0.01, 1), 0.01);
  for (const char* text : {"", "17", "-1", "4x", "nan", "inf", "99999999999999999999"}) {
    EXPECT_FALSE(parse_integer(text, 0, 16)) << text;
    EXPECT_FALSE(parse_number(text, 0, 16)) << text;
  }
}

}  // namespace
