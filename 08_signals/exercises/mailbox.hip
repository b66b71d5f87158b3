// Ask a running kernel.
//
// The harness launches serve() once, and then calls ask() for round 1, 2, 3 and so on. Host and
// kernel talk through a mailbox in coherent pinned (page-locked) memory: each writes its message,
// and then sets its flag to the number of the round. No wait may last for ever. Fill the three
// gaps.
#include <hip/hip_runtime.h>

#include "hip_utils.hpp"
#include "vendor.hpp"  // lesson::load_acquire, store_release, spin_pause and Deadline

constexpr unsigned patience_ms = 5000;

__device__ unsigned work(unsigned x);  // supplied by the harness; stands for a real computation

struct Mailbox {
  unsigned question, asked;   // written by the host
  unsigned answer, answered;  // written by the kernel
};

// Returns true once *flag equals `value`, or false if that takes more than limit_ms.
__host__ __device__ bool wait_for(const unsigned* flag, unsigned value, unsigned limit_ms) {
  // GAP 1: poll the flag.
#ifdef STARTER
  return false;
#else
  const lesson::Deadline deadline(limit_ms);
  while (lesson::load_acquire(flag) != value) {
    if (deadline.passed()) return false;
    lesson::spin_pause();
  }
  return true;
#endif
}

__global__ void serve(Mailbox* box, unsigned rounds) {
  if (threadIdx.x != 0) return;
  for (unsigned round = 1; round <= rounds; ++round) {
    if (!wait_for(&box->asked, round, patience_ms)) return;
      // GAP 2: answer with work() of the question, and tell the host.
#ifndef STARTER
    box->answer = work(box->question);
    lesson::store_release(&box->answered, round);
#endif
  }
}

// Returns false if no answer came.
bool ask(Mailbox* box, unsigned round, unsigned question, unsigned* answer) {
  // GAP 3: post the question, tell the kernel, and wait for its answer.
#ifdef STARTER
  return false;
#else
  box->question = question;
  lesson::store_release(&box->asked, round);
  if (!wait_for(&box->answered, round, patience_ms)) return false;
  *answer = box->answer;
  return true;
#endif
}
