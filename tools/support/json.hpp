// Writing JSON strings, and reading JSON.
#pragma once

#include <functional>
#include <string>
#include <utility>

namespace support {

// `text` as a JSON string, quotes included. The result is valid UTF-8 even if `text` is not.
std::string json_string(const std::string& text);

// A pull parser: it reads from left to right, for a caller that knows what should come next.
// Every function throws std::runtime_error if the text holds something else.
class JsonReader {
 public:
  explicit JsonReader(std::string text) : text_(std::move(text)) {}

  // `member` gets each key, and must read or skip its value.
  void object(const std::function<void(const std::string&)>& member);
  // `item` must read or skip one value.
  void array(const std::function<void()>& item);
  std::string string();
  double number();
  void skip();

  // Throws "expected ... at byte N", for a value that is valid JSON but not what the caller needs.
  [[noreturn]] void fail(const std::string& expected) const;

 private:
  char peek();
  char take();
  void expect(char c);
  void list(char open, char close, const std::function<void()>& item);
  unsigned hexadecimal();
  void unescape(std::string& value);

  std::string text_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace support
