/// @file
/// Kept only for programs written against release 1.0: its names for lesson::host's functions.
#pragma once

#include <string>

#include "../report/host_memory.hpp"

namespace lesson {

using host::read_number;

inline double host_available_bytes(const std::string& root = "") {
  return host::memory(root).available_bytes;
}

}  // namespace lesson
