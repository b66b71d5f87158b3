// Lesson 08, going further: a running kernel asks the host for a value.
//
// The kernel cannot end until the host answers. So a host that blocks until the kernel ends waits
// for something that waits for it. It has to poll.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <string>

#include "lesson.hpp"

namespace {

const char* const usage = R"(A running kernel asks the host for values.
  --calls 1..10000000  values to ask for (1000, or 50 without a GPU)
  --patience 1..1000   ms that the kernel waits for a blocked host (100))";

using lesson::load_acquire, lesson::store_release, lesson::Timeout;

constexpr unsigned long_wait_ms = 10000;  // for a host that does answer

// The flags count the calls. Each guards the plain value beside it: write the value and then
// release the flag; acquire the flag and then read the value.
struct Mailbox {
  unsigned asked;  // written by the device
  unsigned argument;
  unsigned answered;  // written by the host
  unsigned result;
};

// Stands for what only the host can do, such as reading a file or calling a library.
unsigned look_up(unsigned key) { return key * 31 + std::to_string(key).size(); }

// Replaces `value` with the host's answer to it. Returns false if none came in time.
__device__ bool call_host(Mailbox* mailbox, unsigned call, unsigned& value, Timeout timeout) {
  mailbox->argument = value;
  store_release(&mailbox->asked, call);
  const auto deadline = timeout.start();
  while (load_acquire(&mailbox->answered) != call) {
    if (deadline.passed()) return false;
    lesson::spin_pause();
  }
  value = mailbox->result;
  return true;
}

// Each question depends on the answer before it, so the host could not have sent them ahead.
// One thread runs this, since the mailbox holds one call at a time.
__global__ void follow_chain(Mailbox* mailbox, unsigned* chain, unsigned calls, Timeout timeout) {
  unsigned value = 1;
  for (unsigned k = 0; k < calls && call_host(mailbox, k + 1, value, timeout); ++k) {
    chain[k] = value;
    value += k;
  }
}

// The mistake. Only the kernel's time-out ends this wait.
unsigned block(Mailbox* /*mailbox*/, hipStream_t stream) {
  HIP_CHECK(hipStreamSynchronize(stream));
  return 0;
}

// Answers calls for as long as the kernel runs, and returns how many there were. The kernel's own
// time-out ends this loop if something goes wrong.
unsigned poll(Mailbox* mailbox, hipStream_t stream) {
  unsigned served = 0;
  hipError_t status = hipSuccess;
  while ((status = hipStreamQuery(stream)) == hipErrorNotReady) {
    if (load_acquire(&mailbox->asked) > served) {
      mailbox->result = look_up(mailbox->argument);
      store_release(&mailbox->answered, ++served);
    }
    lesson::spin_pause();
  }
  HIP_CHECK(status);
  return served;
}

// Runs the kernel while the host does `wait`, and returns how many calls were answered.
unsigned try_host(lesson::Table& table, const std::string& name,
                  unsigned (*wait)(Mailbox*, hipStream_t), unsigned calls, Timeout timeout) {
  const unsigned coherent = hipHostMallocCoherent | hipHostMallocMapped;
  Mailbox* mailbox = nullptr;
  unsigned* h_chain = nullptr;
  hipStream_t stream;
  HIP_CHECK(hipHostMalloc(&mailbox, sizeof(Mailbox), coherent));
  HIP_CHECK(hipHostMalloc(&h_chain, calls * sizeof(unsigned), coherent));
  HIP_CHECK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  *mailbox = Mailbox{};
  for (unsigned k = 0; k < calls; ++k) h_chain[k] = 0;

  const lesson::HostTimer timer;
  follow_chain<<<1, 1, 0, stream>>>(mailbox, h_chain, calls, timeout);
  HIP_CHECK_LAUNCH();
  const unsigned served = wait(mailbox, stream);
  table.add({name, mailbox->asked, served, timer.elapsed_ms()});
  lesson::verify(name, h_chain, calls, [&](unsigned k) {
    return k < served ? look_up(k == 0 ? 1 : h_chain[k - 1] + k - 1) : 0;
  });

  HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipHostFree(h_chain));
  HIP_CHECK(hipHostFree(mailbox));
  return served;
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const unsigned calls = run.count("--calls");
  lesson::Table table("hosts", "A kernel that needs " + std::to_string(calls) + " values",
                      {"variant", "asked", "answered", "elapsed ms"});
  try_host(table, "host blocks", block, calls, Timeout(run.count("--patience")));
  const unsigned served = try_host(table, "host polls", poll, calls, Timeout(long_wait_ms));
  if (served == 0) {
    std::fputs("Skipped: the kernel did not run beside the host. Are launches blocking?\n", stderr);
    return 77;
  }
  lesson::require(served == calls, "the polling host answers every call");
  run.print(table);
  return run.finish();
}
