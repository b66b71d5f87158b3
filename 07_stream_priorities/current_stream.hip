// Lesson 07, going further: a current stream for each host thread.
//
// Libraries such as PyTorch, CuPy and AMDGPU.jl take no stream argument. They queue their work in
// the calling thread's "current stream". HIP has no such thing, so this program builds it.
#include <hip/hip_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = "Builds the per-thread current stream that GPU libraries offer.";

constexpr unsigned n = 256;  // one block

// A stream that lives as long as anyone refers to it. The deleter says whether we own it.
using SharedStream = std::shared_ptr<std::remove_pointer_t<hipStream_t>>;

SharedStream make_stream(int priority = 0) {
  hipStream_t stream = nullptr;
  HIP_CHECK(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, priority));
  return {stream, [](hipStream_t owned) { HIP_CHECK(hipStreamDestroy(owned)); }};
}

// Someone else's stream: we use it, and they destroy it.
SharedStream adopt(hipStream_t stream) {
  return {stream, [](hipStream_t) {}};
}

// hipStreamPerThread is one name for a different stream in each host thread.
SharedStream& current_stream() {
  thread_local SharedStream current = adopt(hipStreamPerThread);
  return current;
}

// Returns the stream that was current. Nothing orders later work after the work queued there.
SharedStream set_stream(SharedStream stream) {
  return std::exchange(current_stream(), std::move(stream));
}

int current_priority() {
  int priority = 0;
  HIP_CHECK(hipStreamGetPriority(current_stream().get(), &priority));
  return priority;
}

// A stream keeps the priority that it was created with, so another priority is another stream.
SharedStream set_priority(int priority) { return set_stream(make_stream(priority)); }

// Replaces the current stream, or its priority, until the end of the scope, however that comes.
class StreamScope {
 public:
  explicit StreamScope(SharedStream stream) : previous_(set_stream(std::move(stream))) {}
  explicit StreamScope(int priority) : previous_(set_priority(priority)) {}
  StreamScope(const StreamScope&) = delete;
  StreamScope& operator=(const StreamScope&) = delete;
  ~StreamScope() { set_stream(std::move(previous_)); }

 private:
  SharedStream previous_;
};

enum class Wait { blocking, polling };

// Runs `work`, then waits for all that it queued in the current stream.
template <class Work>
void run_and_wait(Wait wait, Work work) {
  const SharedStream stream = current_stream();
  work();
  if (wait == Wait::blocking) {
    HIP_CHECK(hipStreamSynchronize(stream.get()));
    return;
  }
  hipError_t status = hipSuccess;
  while ((status = hipStreamQuery(stream.get())) == hipErrorNotReady) std::this_thread::yield();
  HIP_CHECK(status);
}

__global__ void triple(unsigned* data) { data[threadIdx.x] *= 3; }

// What a library's function looks like: it has no stream parameter.
void library_triple(unsigned* h_data, unsigned* d_data) {
  hipStream_t stream = current_stream().get();
  HIP_CHECK(hipMemcpyAsync(d_data, h_data, n * sizeof(unsigned), hipMemcpyHostToDevice, stream));
  triple<<<1, n, 0, stream>>>(d_data);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipMemcpyAsync(h_data, d_data, n * sizeof(unsigned), hipMemcpyDeviceToHost, stream));
}

// Calls the library, verifies its result and the stream it used, and adds a row to the table.
void show(lesson::Table& table, const std::string& moment, hipStream_t expected,
          Wait wait = Wait::blocking) {
  unsigned *h_data = nullptr, *d_data = nullptr;
  HIP_CHECK(hipHostMalloc(&h_data, n * sizeof(unsigned)));
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(unsigned)));
  for (unsigned i = 0; i < n; ++i) h_data[i] = i;
  run_and_wait(wait, [&] { library_triple(h_data, d_data); });
  lesson::verify(moment, h_data, n, [](size_t i) { return 3 * i; });
  lesson::require(current_stream().get() == expected, "the right stream is current: " + moment);
  table.add({moment, expected == hipStreamPerThread ? "per-thread" : "created", current_priority(),
             wait == Wait::blocking ? "blocking" : "polling"});
  HIP_CHECK(hipFree(d_data));
  HIP_CHECK(hipHostFree(h_data));
}

void show_replacing(lesson::Table& table, int high) {
  int device = 0;
  HIP_CHECK(hipGetDevice(&device));
  const SharedStream mine = make_stream();
  const SharedStream original = set_stream(mine);
  show(table, "after set_stream", mine.get(), Wait::polling);
  std::thread([&] {
    HIP_CHECK(hipSetDevice(device));  // the current device belongs to the thread too
    show(table, "in a new thread", hipStreamPerThread);
    set_priority(high);
    lesson::require(current_priority() == high, "set_priority changes the priority");
    show(table, "there, after set_priority", current_stream().get());
    set_stream(adopt(hipStreamPerThread));
  }).join();
  show(table, "back in the first thread", mine.get());
  set_stream(original);
}

void show_scopes(lesson::Table& table, int high) {
  const SharedStream outer = make_stream();
  const StreamScope outer_scope(outer);
  show(table, "in a stream's scope", outer.get());
  try {
    const StreamScope urgent(high);
    lesson::require(current_priority() == high, "a scope changes the priority");
    show(table, "in a priority's scope inside it", current_stream().get(), Wait::polling);
    throw std::runtime_error("something went wrong");
  } catch (const std::runtime_error&) {
    show(table, "after an exception left that", outer.get());
  }
}

void show_adopting(lesson::Table& table) {
  hipStream_t theirs = nullptr;
  HIP_CHECK(hipStreamCreate(&theirs));
  {
    const StreamScope scope(adopt(theirs));
    show(table, "in an adopted stream's scope", theirs);
  }
  HIP_CHECK(hipStreamDestroy(theirs));  // it is still alive, and still theirs
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  int low = 0, high = 0;
  HIP_CHECK(hipDeviceGetStreamPriorityRange(&low, &high));

  lesson::Table table("moments", "Where the same library call ran",
                      {"moment", "stream", "priority", "wait"});
  show(table, "at the start", hipStreamPerThread);
  show_replacing(table, high);
  show_scopes(table, high);
  show_adopting(table);
  show(table, "after all scopes", hipStreamPerThread, Wait::polling);
  run.print(table);
  return run.finish();
}
