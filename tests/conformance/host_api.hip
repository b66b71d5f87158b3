// The rules of the host API that the lessons rely on. One program, to keep the build short.
#include "errors.hpp"
#include "events.hpp"
#include "graphs.hpp"
#include "memory.hpp"
#include "streams.hpp"

int main(int argc, char** argv) { return suite::run_cases(argc, argv); }
