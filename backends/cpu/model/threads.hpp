// Asks Linux whether the program's threads are still at work.
#pragma once

#include <map>
#include <set>

namespace hip_cpu::model {

class Threads {
 public:
  static long own_id();

  // The thread is the runtime's, or is waiting for the model: it need not be asked about.
  void set_aside(long thread) { aside_.insert(thread); }
  void take_back(long thread);

  // Whether every other thread is asleep, as in join(), or has long been busy without HIP.
  bool are_quiet();

 private:
  bool is_at_work(long thread);

  std::set<long> aside_;
  std::map<long, long> first_ticks_;  // each thread's CPU time when it was first found at work
};

}  // namespace hip_cpu::model
