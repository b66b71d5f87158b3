// hip-check includes this in every source. g++ expands these built-in functions in place, and does
// not instrument the result.
#pragma once

#include <cstring>

#define __builtin_memcpy ::memcpy
#define __builtin_memmove ::memmove
#define __builtin_memset ::memset
