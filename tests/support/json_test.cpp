#include "support/json.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "failure.hpp"

namespace {

using support::json_string;
using support::JsonReader;

TEST(Json, StringsAreEscaped) {
  EXPECT_EQ(json_string("a\"b\\c\n"), R"("a\"b\\c\u000a")");
  EXPECT_EQ(json_string("é€😀"), "\"é€😀\"");
}

TEST(Json, InvalidUtf8IsTakenForLatin1) {
  EXPECT_EQ(json_string("caf\xe9"), R"("caf\u00e9")");
  EXPECT_EQ(json_string("\xe2\x82"), R"("\u00e2\u0082")");            // cut short
  EXPECT_EQ(json_string("\xe0\x80\x80"), R"("\u00e0\u0080\u0080")");  // overlong
  EXPECT_EQ(json_string("\xed\xa0\x80"), R"("\u00ed\u00a0\u0080")");  // a surrogate
}

TEST(Json, WhatIsWrittenIsReadBack) {
  std::string text = "é€😀";
  for (int c = 0; c < 128; ++c) text += static_cast<char>(c);
  EXPECT_EQ(JsonReader(json_string(text)).string(), text);
  EXPECT_EQ(JsonReader(R"("\t\/\u00e9\u20ac\ud83d\ude00")").string(), "\t/é€😀");
}

TEST(Json, UnwantedMembersAreSkipped) {
  JsonReader json(R"( {"a": {"b": [null, true, false, "]"]}, "numbers": [1, -2.5e1], "c": {}} )");
  std::vector<double> numbers;
  json.object([&](const std::string& key) {
    if (key != "numbers") return json.skip();
    json.array([&] { numbers.push_back(json.number()); });
  });
  EXPECT_EQ(numbers, (std::vector<double>{1, -25}));
}

TEST(Json, BadTextIsRefusedWithItsPosition) {
  const auto failure = [](const std::string& text) {
    return failure_of([&] { JsonReader(text).skip(); });
  };
  EXPECT_EQ(failure(""), "expected a number at byte 0");
  EXPECT_EQ(failure("[1 2]"), "expected ',' at byte 3");
  EXPECT_EQ(failure("[1e999]"), "expected a number at byte 1");
  EXPECT_EQ(failure("\"abc"), "expected more text at byte 4");
  EXPECT_EQ(failure(R"("\u12x4")"), "expected four hex digits at byte 7");
  EXPECT_EQ(failure(std::string(100'000, '[')), "expected less nesting at byte 65");
}

}  // namespace
