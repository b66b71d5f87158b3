// Small things that the whole engine uses.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hip_check {

using Address = std::uintptr_t;

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

struct Range {
  Address start = 0;
  std::size_t bytes = 0;
  bool holds(Address address) const { return address - start < bytes; }
  Address end() const { return start + bytes; }
};

// The one object of a type. It is made on first use and never destroyed, because the program's
// static constructors and destructors are checked too.
template <typename T>
T& singleton() {
  static T* const object = new T;
  return *object;
}

inline std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

template <typename... Values>
std::uint64_t hash_of(Values... values) {
  std::uint64_t hash = 0x243f6a8885a308d3;
  ((hash = mix(hash, static_cast<std::uint64_t>(values))), ...);
  return hash;
}

}  // namespace hip_check
