// Lesson 08, going further: a running kernel asks the host for a value.
//
// The kernel cannot end until the host answers. So a host that blocks until the kernel ends waits
// for something that waits for it. It has to poll.
#include <hip/hip_runtime.h>

#include <string>

#include "lesson.hpp"

namespace {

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
__device__ bool call_host(Mailbox* mailbox, unsigned call, unsigned& value, unsigned patience_ms) {
  mailbox->argument = value;
  lesson::store_release(&mailbox->asked, call);
  const lesson::Deadline deadline(patience_ms);
  while (lesson::load_acquire(&mailbox->answered) != call) {
    if (deadline.passed()) return false;
    lesson::spin_pause();
  }
  value = mailbox->result;
  return true;
}

// Each question depends on the answer before it, so the host could not have sent them ahead.
__global__ void follow_chain(Mailbox* mailbox, unsigned* chain, unsigned calls,
                             unsigned patience_ms) {
  if (threadIdx.x != 0) return;  // the mailbox holds one call at a time
  unsigned value = 1;
  for (unsigned k = 0; k < calls && call_host(mailbox, k + 1, value, patience_ms); ++k) {
    chain[k] = value;
    value += k;
  }
}

// The mistake. Only the kernel's time-out ends this wait.
unsigned block(Mailbox* /*mailbox*/, hipStream_t stream) {
  HIP_CHECK(hipStreamSynchronize(stream));
  return 0;
}

// Answers calls for as long as the kernel runs, and returns how many there were.
unsigned poll(Mailbox* mailbox, hipStream_t stream) {
  unsigned served = 0;
  hipError_t status = hipSuccess;
  lesson::Deadline deadline(20000);
  while ((status = hipStreamQuery(stream)) == hipErrorNotReady) {
    if (lesson::load_acquire(&mailbox->asked) > served) {
      mailbox->result = look_up(mailbox->argument);
      lesson::store_release(&mailbox->answered, ++served);
      deadline = lesson::Deadline(20000);
    }
    if (deadline.passed()) lesson::stop(lesson::exit_failed, "The kernel neither asks nor ends.");
    lesson::spin_pause();
  }
  HIP_CHECK(status);
  return served;
}

// Runs the kernel while the host does `wait`. Verifies that the kernel got `expected` answers.
void try_host(lesson::Table& table, const std::string& name,
              unsigned (*wait)(Mailbox*, hipStream_t), unsigned calls, unsigned expected,
              unsigned patience_ms) {
  const lesson::PinnedArray<Mailbox> mailbox(1, hipHostMallocCoherent | hipHostMallocMapped);
  const lesson::PinnedArray<unsigned> h_chain(calls, hipHostMallocCoherent | hipHostMallocMapped);
  const lesson::Stream stream(hipStreamNonBlocking);
  mailbox[0] = Mailbox{};
  lesson::poison(h_chain.get(), calls);

  const lesson::HostTimer timer;
  hipLaunchKernelGGL(follow_chain, 1, 64, 0, stream, mailbox.get(), h_chain.get(), calls,
                     patience_ms);
  HIP_CHECK_LAUNCH();
  const unsigned served = wait(mailbox, stream);
  table.add({name, mailbox[0].asked, served, timer.elapsed_ms()});

  lesson::require(served == expected, lesson::format("%u calls are answered", expected));
  lesson::verify(name, h_chain.get(), calls, [&](unsigned k) {
    if (k >= served) return ~0u;  // still poisoned
    return look_up(k == 0 ? 1 : h_chain[k - 1] + k - 1);
  });
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "A running kernel asks the host for values.",
                  {lesson::count_option("--calls", "values to ask for", {1000, 50}, 10000000),
                   lesson::count_option("--patience", "ms that the kernel waits for a blocked host",
                                        100, 1000)});
  const unsigned calls = run.count("--calls"), patience_ms = run.count("--patience");

  lesson::Table table("hosts", lesson::format("A kernel that needs %u values", calls),
                      {"variant", "asked", "answered", "elapsed ms"});
  try_host(table, "host blocks", block, calls, 0, patience_ms);
  try_host(table, "host polls", poll, calls, calls, 10000);
  run.print(table);

  run.notice(lesson::format(
      "The blocked host never saw the first question. Without the kernel's time-out of %u ms, "
      "each would wait for the other for ever.",
      patience_ms));
  run.notice("The polling host answered every call, and hipStreamQuery told it when to stop.");
  return run.finish();
}
