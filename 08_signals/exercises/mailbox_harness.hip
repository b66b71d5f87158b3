// Runs and verifies the learner's mailbox.hip or our solution, whichever is on the include path.
#include "vendor.hpp"

#ifdef __HIP_PLATFORM_CPU__
namespace lesson {

// Lets the harness try a wait that fails without waiting for its whole time limit.
struct HurriedDeadline : Deadline {
  static inline thread_local bool hurry = false, was_used = false;
  explicit HurriedDeadline(unsigned after_ms) : Deadline(hurry ? 1 : after_ms) { was_used = true; }
};

}  // namespace lesson
#define Deadline HurriedDeadline
#endif

#include <mailbox.hip>

#include <cstddef>
#include <vector>

#include "harness.hpp"

namespace exercise {

void ask_nobody([[maybe_unused]] Mailbox* box) {
#ifdef __HIP_PLATFORM_CPU__
  if (!lesson::HurriedDeadline::was_used) return;
  *box = Mailbox{};
  unsigned answer = 0;
  lesson::HurriedDeadline::hurry = true;
  expect(!ask(box, 1, 0, &answer), "ask() returned true, though no kernel was there to answer.");
  lesson::HurriedDeadline::hurry = false;
#endif
}

void trial(size_t n) {
  if (session.wrong) return;  // or each trial might wait for its whole time limit
  const unsigned flag = 7;
  const bool sees =
      expect(wait_for(&flag, 7, 5000), "wait_for() returned false for a flag that is set.");
  expect(!wait_for(&flag, 1000, 1), "wait_for() returned true for a value that never came.");
  if (!sees) return;

  const unsigned rounds = 1 + n % 11;
  const lesson::PinnedArray<Mailbox> box(1, hipHostMallocCoherent | hipHostMallocMapped);
  const lesson::Stream stream(hipStreamNonBlocking);
  box[0] = Mailbox{};
  std::vector<unsigned> answers(rounds, ~0u);
  serve<<<1, 64, 0, stream>>>(box.get(), rounds);
  HIP_CHECK_LAUNCH();
  for (unsigned k = 0; k < rounds && !session.wrong; ++k) {
    expect(ask(box, k + 1, input(k), &answers[k]),
           "ask() got no answer. Each side must set its flag to the number of the round.");
  }
  HIP_CHECK(hipStreamSynchronize(stream));
  expect_values("the list of answers", answers.data(), rounds, worked_input);
  ask_nobody(box);
}

}  // namespace exercise

int main(int argc, char** argv) { return exercise::run(argc, argv, exercise::trial); }
