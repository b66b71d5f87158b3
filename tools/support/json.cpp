#include "json.hpp"

#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "report/text.hpp"

namespace support {

// The lessons write JSON too, and may include only common/, so the one escaper lives there.
std::string json_string(const std::string& text) { return lesson::json_string(text); }

void JsonReader::object(const std::function<void(const std::string&)>& member) {
  list('{', '}', [&] {
    const std::string key = string();
    expect(':');
    member(key);
  });
}

void JsonReader::array(const std::function<void()>& item) { list('[', ']', item); }

std::string JsonReader::string() {
  expect('"');
  std::string value;
  for (char c = take(); c != '"'; c = take()) {
    if (c == '\\') {
      unescape(value);
    } else {
      value += c;
    }
  }
  return value;
}

double JsonReader::number() {
  peek();
  char* end = nullptr;
  const double value = std::strtod(&text_[at_], &end);
  if (end == &text_[at_] || !std::isfinite(value)) fail("a number");
  at_ = end - text_.data();
  return value;
}

void JsonReader::skip() {
  if (peek() == '{') return object([&](const std::string&) { skip(); });
  if (peek() == '[') return array([&] { skip(); });
  if (peek() == '"') return static_cast<void>(string());
  for (const char* word : {"null", "true", "false"}) {
    if (text_.compare(at_, std::strlen(word), word) != 0) continue;
    at_ += std::strlen(word);
    return;
  }
  number();
}

void JsonReader::fail(const std::string& expected) const {
  throw std::runtime_error("expected " + expected + " at byte " + std::to_string(at_));
}

char JsonReader::peek() {
  while (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
  return text_[at_];
}

char JsonReader::take() {
  if (at_ == text_.size()) fail("more text");
  return text_[at_++];
}

void JsonReader::expect(char c) {
  if (peek() != c) fail(std::string("'") + c + "'");
  ++at_;
}

void JsonReader::list(char open, char close, const std::function<void()>& item) {
  expect(open);
  if (++depth_ > 64) fail("less nesting");
  for (bool first = true; peek() != close; first = false) {
    if (!first) expect(',');
    item();
  }
  expect(close);
  --depth_;
}

unsigned JsonReader::hexadecimal() {
  std::string digits;
  while (digits.size() < 4) digits += take();
  if (digits.find_first_not_of("0123456789abcdefABCDEF") != digits.npos) fail("four hex digits");
  return std::stoul(digits, nullptr, 16);
}

void JsonReader::unescape(std::string& value) {
  const char c = take();
  const size_t control = std::string("bfnrt").find(c);
  if (c != 'u') {
    value += control == std::string::npos ? c : "\b\f\n\r\t"[control];
    return;
  }
  unsigned code = hexadecimal();
  if (code >> 10 == 0xd800 >> 10 && text_.compare(at_, 2, "\\u") == 0) {  // a surrogate pair
    at_ += 2;
    code = 0x10000 + ((code & 0x3ff) << 10) + (hexadecimal() & 0x3ff);
  }
  int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  value += static_cast<char>("\x00\xc0\xe0\xf0"[more] | code >> 6 * more);
  while (more-- > 0) value += static_cast<char>(0x80 | (code >> 6 * more & 0x3f));
}

}  // namespace support
