#include "installation.hpp"

#include <stdexcept>

#include "support/options.hpp"

namespace hip_check {

Installation Installation::find() {
  namespace fs = std::filesystem;
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const fs::path description = prefix / "lib" / "hip-lessons" / "hip-check.paths";
  try {
    const auto paths = support::parse_settings(
        support::read_lines(description), {"common_headers", "compat_headers", "runtime_headers",
                                           "runtime_library", "engine_headers", "engine_library"});
    const auto locate = [&](const std::string& name) {
      if (paths.at(name).empty()) throw std::runtime_error(description.string() + " lacks " + name);
      const fs::path path = prefix / paths.at(name);
      if (!fs::exists(path)) throw std::runtime_error(path.string() + " is missing");
      return fs::canonical(path);
    };
    return {locate("common_headers"),  locate("compat_headers"), locate("runtime_headers"),
            locate("runtime_library"), locate("engine_headers"), locate("engine_library")};
  } catch (const std::runtime_error& cause) {
    throw std::runtime_error(std::string("cannot find the checker's headers and libraries: ") +
                             cause.what() + ". Run 'make hip-check', or install again.");
  }
}

}  // namespace hip_check
