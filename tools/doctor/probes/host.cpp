// Builds only where C++17, its library and threads are all present.
#include <cmath>
#include <filesystem>
#include <optional>
#include <thread>

int main() {
  std::optional<double> root;
  std::thread([&root] { root = std::sqrt(4.0); }).join();
  return root.has_value() && std::filesystem::exists(".") ? 0 : 1;
}
