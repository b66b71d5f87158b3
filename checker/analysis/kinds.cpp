// Every kind of finding. docs/checker.md has an example of each. Users' scripts and grades hold
// the names, so those never change.
#include <stdexcept>

#include "analysis.hpp"

namespace hip_check {
namespace {

struct Kind {
  const char* name;
  Severity severity;
  const char* lesson;
  const char* fix;
};

constexpr Severity error = Severity::error;
constexpr Severity warning = Severity::warning;
constexpr Severity advice = Severity::advice;

constexpr Kind kinds[] = {
    {"stream-race", error, "05_events",
     "call hipEventRecord after the first and hipStreamWaitEvent before the second, or use one "
     "stream"},
    {"null-stream-race", error, "03_streams",
     "queue both on one stream (hipMemcpyAsync, hipMemsetAsync), or call hipStreamSynchronize "
     "between them"},
    {"event-not-recorded", error, "05_events",
     "call hipEventRecord before the wait: a wait sees only records already made"},
    {"event-recorded-again", error, "05_events",
     "give each stream its own event (hipEventCreate), and wait for each"},
    {"host-read-before-wait", error, "03_streams",
     "call hipStreamSynchronize or hipEventSynchronize first; sleeping does not synchronize"},
    {"host-write-before-wait", error, "04_async_overlap",
     "call hipStreamSynchronize or hipEventSynchronize before reusing the buffer"},
    {"free-before-wait", error, "06_pinned_memory",
     "call hipStreamSynchronize, then hipHostUnregister, and free it last"},
    {"mpi-buffer-in-use", error, "10_halo_exchange", "call MPI_Wait or MPI_Waitall first"},
    {"relies-on-pageable-copy", warning, "06_pinned_memory",
     "wait with hipStreamSynchronize or an event; with pinned (page-locked) memory, this is a data "
     "race"},
    {"idle-wait", warning, "05_events", "call hipEventRecord before the wait, or drop the wait"},
    {"missing-barrier", error, "02_memory", "put __syncthreads() between the two"},
    {"divergent-barrier", error, "02_memory",
     "move __syncthreads() out of the branch, so that every thread of the block calls it"},
    {"barrier-after-return", warning, "02_memory",
     "keep every thread until the last __syncthreads(), and guard its work with an if"},
    {"kernel-race", error, "02_memory",
     "use atomicAdd or another atomic, or give each thread its own element to write"},
    {"same-value-store", warning, "02_memory", "let one thread store it, or use atomicExch"},
    {"deadlock", error, "08_signals",
     "set the flag before any call that waits, poll with hipStreamQuery, and bound every spin"},
    {"host-uses-device-memory", error, "02_memory",
     "copy it with hipMemcpy (hipMemcpyFromSymbol for a variable), and use the host's copy"},
    {"kernel-uses-pageable-memory", error, "02_memory",
     "pass memory from hipMalloc, filled by hipMemcpy; or allocate with hipHostMalloc"},
    {"out-of-bounds", error, "02_memory",
     "guard the access with if (i < n), and give hipMalloc the size in bytes"},
    {"copy-out-of-bounds", error, "02_memory",
     "make offset plus size fit the buffer; hipMemcpy and hipMalloc both count bytes"},
    {"use-after-free", error, "02_memory",
     "free it after its last use; queue hipFreeAsync in the same stream as that use, or after an "
     "event"},
    {"double-free", error, "02_memory", "call hipFree or hipHostFree once for each allocation"},
    {"wrong-free", error, "06_pinned_memory",
     "pair hipMalloc with hipFree, hipHostMalloc with hipHostFree, and malloc with free"},
    {"wrong-copy-direction", error, "02_memory",
     "hipMemcpy takes the destination first; name the direction to match, or hipMemcpyDefault"},
    {"unwritten-read", error, "02_memory",
     "fill it first, with hipMemset, hipMemcpy or a kernel: hipMalloc does not clear memory"},
    {"leak", warning, "02_memory",
     "call hipFree; hipHostFree for pinned memory; hipHostUnregister for registered memory"},
    {"unchecked-launch", error, "01_device_query",
     "correct the launch, and put HIP_CHECK(hipGetLastError()) after every launch"},
    {"elapsed-unrecorded", error, "05_events", "call hipEventRecord on both events first"},
    {"elapsed-unfinished", error, "05_events", "call hipEventSynchronize(stop) first"},
    {"empty-interval", warning, "05_events",
     "record both events on the stream that does the work, one before it and one after"},
    {"forbidden-in-capture", error, "09_graphs",
     "move it before hipStreamBeginCapture or after hipStreamEndCapture; join every fork"},
    {"handled-capture-error", advice, "09_graphs", "none, if the error was provoked on purpose"},
    {"hip-call-in-callback", error, "09_graphs",
     "let the callback set a flag, and make the HIP call from a thread of your own"},
    {"serialised-by-pageable", advice, "06_pinned_memory",
     "allocate the host's buffer with hipHostMalloc, or page-lock it with hipHostRegister"},
    {"serialised-by-null-stream", advice, "03_streams",
     "queue it on a stream of its own, or create the others with hipStreamNonBlocking"},
    {"serialised-by-blocking-copy", advice, "04_async_overlap",
     "use hipMemcpyAsync, with pinned memory and the stream"},
    {"serialised-by-free", advice, "04_async_overlap",
     "allocate before the loop and free after it, or use hipMallocAsync and hipFreeAsync"},
    {"serialised-by-synchronize", advice, "04_async_overlap",
     "synchronize once, after the loop; order streams with hipStreamWaitEvent"},
};

}  // namespace

Finding make_finding(const std::string& kind, Location where, std::string message) {
  for (const Kind& known : kinds) {
    if (kind != known.name) continue;
    return {kind, known.severity, std::move(where), std::move(message),
            {},   known.fix,      known.lesson};
  }
  throw std::logic_error("no kind of finding is named " + kind);
}

}  // namespace hip_check
