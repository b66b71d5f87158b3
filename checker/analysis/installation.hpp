// Where the headers and libraries are that a checked program is built with.
//
// A build folder and an installed prefix both describe that in lib/hip-lessons/hip-check.paths,
// which has one NAME=PATH line for each member below. A relative path counts from the prefix, so an
// installation can be moved. checker/CMakeLists.txt writes the build's file, and the installed one
// is in cmake/package/host/.
#pragma once

#include "support/files.hpp"

namespace hip_check {

struct Installation {
  // Reads the description that belongs to the running executable, which lies in the prefix's bin/.
  // Throws if that, or anything that it names, is missing.
  static Installation find();

  support::Path common_headers;   // holds hip_utils.hpp
  support::Path compat_headers;   // kept only for release 1.0: that release's header names
  support::Path runtime_headers;  // holds hip/hip_runtime.h
  support::Path runtime_library;
  support::Path engine_headers;  // holds mpi_hooks.hpp
  support::Path engine_library;
};

}  // namespace hip_check
