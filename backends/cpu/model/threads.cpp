#include "threads.hpp"

#include <dirent.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace hip_cpu::model {
namespace {

constexpr const char* folder = "/proc/self/task/";

// In CPU time, so that the machine's load decides nothing.
constexpr double longest_work_s = 0.25;

}  // namespace

long Threads::own_id() {
  static thread_local const long id = syscall(SYS_gettid);
  return id;
}

void Threads::take_back(long thread) {
  aside_.erase(thread);
  first_ticks_.erase(thread);
}

bool Threads::is_at_work(long thread) {
  std::string line;
  std::getline(std::ifstream(folder + std::to_string(thread) + "/stat"), line);
  // After the thread's name come its state, ten other figures, and its time in and below itself.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string state, skipped;
  long user_ticks = 0, system_ticks = 0;
  fields >> state;
  for (int i = 0; i < 10; ++i) fields >> skipped;
  fields >> user_ticks >> system_ticks;
  if (state != "R" && state != "D") return false;
  const long ticks = user_ticks + system_ticks;
  const long busy_ticks = ticks - first_ticks_.emplace(thread, ticks).first->second;
  return static_cast<double>(busy_ticks) <
         longest_work_s * static_cast<double>(sysconf(_SC_CLK_TCK));
}

bool Threads::are_quiet() {
  struct stat status {};
  if (stat(folder, &status) != 0 || status.st_nlink == aside_.size() + 2) return true;
  // Twice, since a thread that was seen asleep may be woken by one that then falls asleep.
  bool quiet = true;
  for (int look = 0; look < 2 && quiet; ++look) {
    DIR* const threads = opendir(folder);
    if (threads == nullptr) break;
    while (const dirent* entry = quiet ? readdir(threads) : nullptr) {
      const long thread = std::strtol(entry->d_name, nullptr, 10);
      quiet = thread == 0 || aside_.count(thread) != 0 || !is_at_work(thread);
    }
    closedir(threads);
  }
  return quiet;
}

}  // namespace hip_cpu::model
