#include "modelled_times.hpp"

#include <hip/cpu/clock.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "log.hpp"
#include "order.hpp"

namespace hip_check {
namespace {

std::vector<std::pair<OperationId, hip_cpu::Id>>* kept = nullptr;

void log_modelled_times() {
  if (oldest_unfinished() != 0) return;  // the model cannot tell when such work would end
  hip_cpu::finish_modelled_work();
  static const std::string device = hip_cpu::modelled_device();
  if (device.empty()) return;
  const auto ns = [](double time_us) { return static_cast<std::int64_t>(1000 * time_us); };
  for (const auto& [logged, operation] : *kept) {
    const hip_cpu::ModelledTimes times = hip_cpu::modelled_times(operation);
    append(ModelledRecord{logged, text_id(device.c_str()), ns(times.queued_us), ns(times.start_us),
                          ns(times.end_us)});
  }
}

}  // namespace

void keep_for_modelled_times(OperationId logged, hip_cpu::Id operation) {
  if (logged == 1 && !hip_cpu::modelled_device().empty()) {
    kept = new std::vector<std::pair<OperationId, hip_cpu::Id>>;
    std::atexit(log_modelled_times);
  }
  if (kept != nullptr) kept->emplace_back(logged, operation);
}

}  // namespace hip_check
