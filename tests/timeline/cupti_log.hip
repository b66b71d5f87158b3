// Linked into a lesson on the nvidia backend, writes what CUPTI saw of the recorded runs to the
// file that HIP_LESSONS_CUPTI_LOG names: one line "KIND START_NS END_NS" for each operation, in the
// order of the calls.
#include <cupti.h>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

#include "report/timeline/listener.hpp"

namespace {

std::mutex mutex;
std::map<uint32_t, std::string> lines;  // by the number that CUPTI gives each call

void require(CUptiResult status) {
  if (status == CUPTI_SUCCESS) return;
  const char* cause = "unknown";
  cuptiGetResultString(status, &cause);
  lesson::stop(lesson::exit_failed, std::string("CUPTI failed: ") + cause);
}

void CUPTIAPI on_call(void*, CUpti_CallbackDomain, CUpti_CallbackId, const void* data) {
  if (lesson::timeline::Listener::active == nullptr) return;
  const std::lock_guard<std::mutex> lock(mutex);
  lines[static_cast<const CUpti_CallbackData*>(data)->correlationId];
}

template <class Record>
void keep(const char* kind, const Record& record) {
  const std::lock_guard<std::mutex> lock(mutex);
  const auto line = lines.find(record.correlationId);
  if (line == lines.end()) return;
  line->second +=
      lesson::format("%s %ju %ju\n", kind, uintmax_t{record.start}, uintmax_t{record.end});
}

void CUPTIAPI give_buffer(uint8_t** buffer, size_t* size_bytes, size_t* most_records) {
  *size_bytes = 8 << 20;
  *buffer = static_cast<uint8_t*>(std::malloc(*size_bytes));
  *most_records = 0;
}

// Later versions of these records only add members at the end.
void CUPTIAPI take_buffer(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t used_bytes) {
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, used_bytes, &record) == CUPTI_SUCCESS) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      keep("kernel", *reinterpret_cast<CUpti_ActivityKernel9*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      const auto& copy = *reinterpret_cast<CUpti_ActivityMemcpy5*>(record);
      const bool up = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD;
      const bool down = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH;
      keep(up ? "upload" : down ? "download" : "copy", copy);
    }
  }
  std::free(buffer);
}

}  // namespace

// The linker's --wrap=main puts this round the lesson's own.
extern "C" int __real_main(int argc, char** argv);
extern "C" int __wrap_main(int argc, char** argv) {
  const char* path = std::getenv("HIP_LESSONS_CUPTI_LOG");
  int devices = 0;
  if (path == nullptr || hipGetDeviceCount(&devices) != hipSuccess) return __real_main(argc, argv);

  CUpti_SubscriberHandle subscriber = nullptr;
  require(cuptiSubscribe(&subscriber, on_call, nullptr));
  require(cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API));
  require(cuptiActivityRegisterCallbacks(give_buffer, take_buffer));
  require(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY));
  require(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  const int status = __real_main(argc, argv);
  require(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));

  std::string log;
  for (const auto& line : lines) log += line.second;
  lesson::write_file(path, log);
  return status;
}
