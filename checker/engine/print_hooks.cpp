// Stand-ins for the functions that print text, which read the strings that they are given.
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ostream>

#include "accesses.hpp"
#include "log.hpp"

namespace hip_check {
namespace {

// A negative precision is none.
const char* reads_text(const char* text, Caller caller, long precision = -1) {
  if (!text) return text;
  const auto most = static_cast<std::size_t>(precision);
  const std::size_t length = precision < 0 ? std::strlen(text) : strnlen(text, most);
  on_access({address_of(text), std::min(length + 1, most)}, AccessType::read, caller, Form::block);
  return text;
}

// Reads a width or a precision, which may be an argument.
long number_at(const char*& at, std::va_list& arguments) {
  if (*at == '*') return ++at, va_arg(arguments, int);
  long number = 0;
  for (; *at >= '0' && *at <= '9'; ++at) number = number * 10 + (*at - '0');
  return number;
}

// Steps over one conversion, from after its %. False if it is not understood, such as %1$s.
bool pass_conversion(const char*& at, std::va_list& arguments, Caller caller) {
  at += std::strspn(at, "-+ #0'");
  number_at(at, arguments);
  const long precision = *at == '.' ? number_at(++at, arguments) : -1;
  const char size = *at;
  at += std::strspn(at, "hlLqjzt");
  const char kind = *at;
  if (kind == '\0') return false;
  ++at;
  // NOLINTBEGIN(bugprone-branch-clone): the branches take different types
  if (kind == 's' && size != 'l') {
    reads_text(va_arg(arguments, const char*), caller, precision);
  } else if (std::strchr("spn", kind)) {
    va_arg(arguments, void*);
  } else if (std::strchr("diouxXc", kind)) {
    std::strchr("lLqjzt", size) ? va_arg(arguments, long long) : va_arg(arguments, int);
  } else if (std::strchr("aAeEfFgG", kind)) {
    size == 'L' ? va_arg(arguments, long double) : va_arg(arguments, double);
  } else {
    return kind == '%' || kind == 'm';
  }
  // NOLINTEND(bugprone-branch-clone)
  return true;
}

const char* reads_format(const char* format, std::va_list given, Caller caller) {
  reads_text(format, caller);
  std::va_list arguments;
  va_copy(arguments, given);
  for (const char* at = std::strchr(format, '%'); at; at = std::strchr(at, '%')) {
    if (!pass_conversion(++at, arguments, caller)) break;
  }
  va_end(arguments);
  // To print is to use whatever the kernel has computed.
  if (running_kernel && running_actor->spoilt) {
    report({Violation::spoilt_read, {}, running_actor->access(AccessType::write, 0)});
  }
  return format;
}

int print(std::FILE* file, const char* format, std::va_list arguments, Caller caller) {
  return std::vfprintf(file, reads_format(format, arguments, caller), arguments);
}

int print(char* to, std::size_t room, const char* format, std::va_list arguments, Caller caller) {
  reads_format(format, arguments, caller);
  const int length = room == SIZE_MAX ? std::vsprintf(to, format, arguments)
                                      : std::vsnprintf(to, room, format, arguments);
  const std::size_t bytes = std::min<std::size_t>(std::max(length + 1, 0), room);
  on_access({address_of(to), bytes}, AccessType::write, caller, Form::block);
  return length;
}

}  // namespace

#define PRINT_TO(...)                                                         \
  std::va_list arguments;                                                     \
  va_start(arguments, format);                                                \
  const int length = print(__VA_ARGS__, format, arguments, HIP_CHECK_CALLER); \
  va_end(arguments);                                                          \
  return length

extern "C" {

int HOOK(printf)(const char* format, ...) { PRINT_TO(stdout); }
int HOOK(fprintf)(std::FILE* file, const char* format, ...) { PRINT_TO(file); }
int HOOK(sprintf)(char* to, const char* format, ...) { PRINT_TO(to, SIZE_MAX); }
int HOOK(snprintf)(char* to, std::size_t room, const char* format, ...) { PRINT_TO(to, room); }
int HOOK(vprintf)(const char* format, std::va_list arguments) {
  return print(stdout, format, arguments, HIP_CHECK_CALLER);
}
int HOOK(vfprintf)(std::FILE* file, const char* format, std::va_list arguments) {
  return print(file, format, arguments, HIP_CHECK_CALLER);
}
int HOOK(vsnprintf)(char* to, std::size_t room, const char* format, std::va_list arguments) {
  return print(to, room, format, arguments, HIP_CHECK_CALLER);
}
int HOOK(puts)(const char* text) { return std::puts(reads_text(text, HIP_CHECK_CALLER)); }
int HOOK(fputs)(const char* text, std::FILE* file) {
  return std::fputs(reads_text(text, HIP_CHECK_CALLER), file);
}
// stream << text
std::ostream* HOOK(_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc)(std::ostream* stream,
                                                                            const char* text) {
  return &(*stream << reads_text(text, HIP_CHECK_CALLER));
}

}  // extern "C"
}  // namespace hip_check
