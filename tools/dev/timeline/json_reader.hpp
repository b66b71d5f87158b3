// Reads JSON from left to right, for a caller that knows what should come next.
#pragma once

#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

namespace redraw {

// Every function throws std::runtime_error if the text holds something else.
class JsonReader {
 public:
  explicit JsonReader(std::string text) : text_(std::move(text)) {}

  // `member` gets each key, and must read or skip its value.
  void object(const std::function<void(const std::string&)>& member) {
    list('{', '}', [&] {
      const std::string key = string();
      expect(':');
      member(key);
    });
  }

  // `item` must read or skip one value.
  void array(const std::function<void()>& item) { list('[', ']', item); }

  std::string string() {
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

  double number() {
    peek();
    char* end = nullptr;
    const double value = std::strtod(&text_[at_], &end);
    if (end == &text_[at_] || !std::isfinite(value)) fail("a number");
    at_ = end - text_.data();
    return value;
  }

  void skip() {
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

  [[noreturn]] void fail(const std::string& expected) const {
    throw std::runtime_error("expected " + expected + " at byte " + std::to_string(at_));
  }

 private:
  char peek() {
    while (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return text_[at_];
  }

  char take() {
    if (at_ == text_.size()) fail("more text");
    return text_[at_++];
  }

  void expect(char c) {
    if (peek() != c) fail(std::string("'") + c + "'");
    ++at_;
  }

  void list(char open, char close, const std::function<void()>& item) {
    expect(open);
    if (++depth_ > 64) fail("less nesting");
    for (bool first = true; peek() != close; first = false) {
      if (!first) expect(',');
      item();
    }
    expect(close);
    --depth_;
  }

  unsigned hexadecimal() {
    std::string digits;
    while (digits.size() < 4) digits += take();
    if (digits.find_first_not_of("0123456789abcdefABCDEF") != digits.npos) fail("four hex digits");
    return std::stoul(digits, nullptr, 16);
  }

  void unescape(std::string& value) {
    const char c = take();
    const size_t control = std::string("bfnrt").find(c);
    if (c != 'u') {
      value += control == std::string::npos ? c : "\b\f\n\r\t"[control];
      return;
    }
    unsigned code = hexadecimal();
    if (code >> 10 == 0xd800 >> 10 && text_.compare(at_, 2, "\\u") == 0) {  // half of a pair
      at_ += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (hexadecimal() & 0x3ff);
    }
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    value += static_cast<char>("\x00\xc0\xe0\xf0"[more] | code >> 6 * more);
    while (more-- > 0) value += static_cast<char>(0x80 | (code >> 6 * more & 0x3f));
  }

  std::string text_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace redraw
