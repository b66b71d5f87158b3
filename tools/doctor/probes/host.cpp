// Builds only where C++17, its library and threads are all present.
#include <cmath>
#include <filesystem>
#include <optional>
#include <thread>

int main() {
  std::optional<double> root;
  std::thread([&root] { root = std::sqrt(4.0); }).join();
  // Nothing of <filesystem> is called: g++ 8 needs a further library for that, as the build knows.
  return root.has_value() && sizeof(std::filesystem::path) > 1 ? 0 : 1;
}
