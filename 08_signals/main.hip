// Lesson 08: talk to a kernel while it runs.
//
// A signal is a number in pinned memory that one side writes and the other polls. It needs no
// launch and no HIP call, so it is quick. But HIP knows nothing of it, so avoiding a deadlock is
// up to us.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Signals between the host and running kernels, through flags.
  --trips 1..10000000   round trips to time (1000, or 50 without a GPU)
  --patience 1..20000   ms that either side waits for a signal (10000)
  --repeat 1..100000    timed runs, after one warm-up (5)
  --timeline FILE       write the timeline as FILE.svg, or FILE.json for Perfetto)";

using lesson::load_acquire, lesson::store_release, lesson::Timeout;

constexpr unsigned piece_count = 10;
constexpr unsigned block_size = 64;

// Each signal has one writer.
struct Signal {
  unsigned value;
};

// All that host and device share.
struct Board {
  Signal started, ready[piece_count], done, give_up;
  unsigned pieces[piece_count][block_size], totals[block_size];
  // In one cache line, the unit in which memory travels. Apart, a round trip takes longer.
  alignas(128) Signal question;
  Signal answer;
};

// Returns the signal's new value, or `old` if the time ran out. Host and device both use it.
__host__ __device__ unsigned wait_for_change(const Signal& signal, unsigned old, Timeout timeout,
                                             const Signal* give_up = nullptr) {
  for (const auto deadline = timeout.start();; lesson::spin_pause()) {
    const unsigned value = load_acquire(&signal.value);
    if (value != old || deadline.passed()) return value;
    if (give_up != nullptr && load_acquire(&give_up->value)) return old;
  }
}

// Sets a signal once the whole block's writes are visible. A fence covers only its own thread.
__device__ void complete(Signal& signal) {
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0) store_release(&signal.value, 1);
}

__global__ void produce(Board* board, unsigned k) {
  board->pieces[k][threadIdx.x] = (k + 1) * (threadIdx.x + 1);
  complete(board->ready[k]);
}

// One thread polls, while the others rest at the barrier.
__global__ void gather(Board* board, Timeout timeout) {
  __shared__ unsigned arrived;
  if (threadIdx.x == 0) {
    store_release(&board->started.value, 1);
    arrived = 0;
    while (arrived < piece_count &&
           wait_for_change(board->ready[arrived], 0, timeout, &board->give_up))
      ++arrived;
  }
  __syncthreads();
  if (arrived < piece_count) return;
  unsigned total = 0;
  for (const auto& piece : board->pieces) total += piece[threadIdx.x];
  board->totals[threadIdx.x] = total;
  complete(board->done);
}

// HIP does not promise that two kernels run at the same time. Where they do not, the waiting kernel
// keeps its producers from starting, so tell it to return.
[[noreturn]] void give_up(Board* board) {
  store_release(&board->give_up.value, 1);
  HIP_CHECK(hipDeviceSynchronize());
  std::fputs(
      "Skipped: the producers did not run beside the waiting kernel, which was released.\n"
      "This device or runtime seems to run one kernel at a time.\n",
      stderr);
  std::exit(77);
}

// AMD spreads streams over four hardware queues. With a stream each, a producer would land behind
// `gather` and never start. These two streams and the null stream get a queue each.
void gather_ahead(Board* board, Timeout timeout, hipStream_t waiter, hipStream_t producers) {
  *board = Board{};
  // One block, which leaves the rest of the device to the producers.
  gather<<<1, block_size, 0, waiter>>>(board, timeout);
  HIP_CHECK_LAUNCH();
  if (!wait_for_change(board->started, 0, timeout)) give_up(board);

  // Until the last signal is on its way, no call may wait for the device: not even hipFree.
  for (unsigned k = 0; k < piece_count; ++k) {
    produce<<<1, block_size, 0, producers>>>(board, k);
    HIP_CHECK_LAUNCH();
  }
  if (!wait_for_change(board->done, 0, timeout)) give_up(board);
  // The signal alone makes the totals safe to read. No stream has been waited for.
  const auto total = [](size_t i) { return piece_count * (piece_count + 1) / 2 * (i + 1); };
  lesson::verify("ten signals", board->totals, block_size, total);
  HIP_CHECK(hipDeviceSynchronize());
}

// A kernel's first launch loads its code, and that may wait for a kernel that is spinning.
void load_producer(Board* board, hipStream_t stream) {
  produce<<<1, block_size, 0, stream>>>(board, 0);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipStreamSynchronize(stream));
}

__host__ __device__ unsigned answer_to(unsigned question) { return 3 * question + 1; }

__global__ void answer_once(Board* board, unsigned question) {
  if (threadIdx.x == 0) board->answer.value = answer_to(question);
}

__global__ void keep_answering(Board* board, unsigned trips, Timeout timeout) {
  if (threadIdx.x != 0) return;
  for (unsigned trip = 0, last = 0; trip < trips; ++trip) {
    const unsigned question = wait_for_change(board->question, last, timeout);
    if (question == last) return;
    store_release(&board->answer.value, answer_to(question));
    last = question;
  }
}

// The baseline: a launch and a wait for every question.
void ask_by_launching(Board* board, std::vector<unsigned>& answers, hipStream_t stream) {
  for (unsigned trip = 0; trip < answers.size(); ++trip) {
    answer_once<<<1, block_size, 0, stream>>>(board, trip + 1);
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipStreamSynchronize(stream));
    answers[trip] = board->answer.value;
  }
}

// One launch for all the questions.
void ask_by_signal(Board* board, std::vector<unsigned>& answers, Timeout timeout,
                   hipStream_t stream) {
  const unsigned trips = answers.size();
  keep_answering<<<1, block_size, 0, stream>>>(board, trips, timeout);
  HIP_CHECK_LAUNCH();
  for (unsigned trip = 0, last = 0; trip < trips; last = answers[trip++]) {
    store_release(&board->question.value, trip + 1);
    answers[trip] = wait_for_change(board->answer, last, timeout);
    if (answers[trip] == last) break;  // no answer in time, which the check will report
  }
  HIP_CHECK(hipStreamSynchronize(stream));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const Timeout timeout(run.count("--patience"));
  std::vector<unsigned> answers(run.count("--trips"));

  // Only coherent memory shows a write to the other side while a kernel is still running.
  Board* board = nullptr;
  hipStream_t waiter, producers;
  HIP_CHECK(hipHostMalloc(&board, sizeof(Board), hipHostMallocCoherent | hipHostMallocMapped));
  HIP_CHECK(hipStreamCreateWithFlags(&waiter, hipStreamNonBlocking));
  HIP_CHECK(hipStreamCreateWithFlags(&producers, hipStreamNonBlocking));

  load_producer(board, producers);
  gather_ahead(board, timeout, waiter, producers);
  auto& timeline = run.timeline();
  timeline.group("A kernel that waits for ten signals");
  timeline.name_stream(waiter, "waiter");
  timeline.name_stream(producers, "producers");
  timeline.record("launched ahead", [&] { gather_ahead(board, timeout, waiter, producers); });

  const auto reset = [&] {
    *board = Board{};
    answers.assign(answers.size(), 0);
  };
  const auto check = [&](const std::string& name) {
    lesson::verify(name, answers.data(), answers.size(), [](size_t k) { return answer_to(k + 1); });
  };
  lesson::Comparison compare(run, reset, check);
  compare.add("launch and synchronise", [&] { ask_by_launching(board, answers, waiter); });
  compare.add("signal", [&] { ask_by_signal(board, answers, timeout, waiter); });
  compare.measure("round_trips",
                  std::to_string(answers.size()) + " round trips from host to device");

  HIP_CHECK(hipStreamDestroy(waiter));
  HIP_CHECK(hipStreamDestroy(producers));
  HIP_CHECK(hipHostFree(board));
  return run.finish();
}
