// The rules of the host API that the lessons rely on. One program, to keep the build short.
#include "errors.hpp"
#include "events.hpp"
#include "graphs.hpp"
#include "memory.hpp"
#include "streams.hpp"
