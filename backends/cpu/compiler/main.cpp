// hip-cpu-cc: a compiler launcher that lets g++ or clang++ compile HIP for the CPU backend.
#include <cstdio>

#include "compile.hpp"

int main(int argc, char** argv) {
  const bool has_header = argc > 2 && std::string(argv[1]) == "--precompiled";
  const std::vector<std::string> command(argv + (has_header ? 3 : 1), argv + argc);
  if (!command.empty() && command[0][0] != '-') {
    return hip_cpu::compile_hip(command, {}, has_header ? argv[2] : "");
  }
  const bool asked = !command.empty() && (command[0] == "--help" || command[0] == "-h");
  std::fputs(
      "Usage: hip-cpu-cc [--precompiled HEADER] COMPILER FLAGS... -c SOURCE -o OBJECT\n"
      "Compiles one HIP source for the CPU backend with g++ or clang++. FLAGS must include\n"
      "-std=c++17 or later, and -I with the folder that holds hip/hip_runtime.h.\n"
      "HEADER, for g++, is included first, through HEADER.gch if that was built with these "
      "FLAGS.\n",
      asked ? stdout : stderr);
  return asked ? 0 : 2;
}
