// Lesson 08: talk to a kernel while it runs.
//
// A signal is a number in pinned memory that one side writes and the other polls. It needs no
// launch and no HIP call, so it is quick. But HIP knows nothing of it, so avoiding a deadlock is
// up to us.
#include <hip/hip_runtime.h>

#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

constexpr unsigned piece_count = 10;
constexpr unsigned block_size = 64;
constexpr unsigned patience_ms = 10000;

// Each signal has one writer.
struct Signal {
  unsigned value;
};

// Returns the signal's new value, or `old` if patience ran out. Host and device both use it.
__host__ __device__ unsigned wait_for_change(const Signal& signal, unsigned old) {
  const lesson::Deadline deadline(patience_ms);
  for (;;) {
    const unsigned value = lesson::load_acquire(&signal.value);
    if (value != old || deadline.passed()) return value;
    lesson::spin_pause();
  }
}

// Sets a signal once the whole block's writes are visible. A fence covers only its own thread.
__device__ void complete(Signal& signal) {
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0) lesson::store_release(&signal.value, 1);
}

// All that host and device share.
struct Board {
  Signal started, ready[piece_count], done;
  unsigned pieces[piece_count][block_size], totals[block_size];
  // In one cache line, the unit in which memory travels. Apart, a round trip takes longer.
  alignas(128) Signal question;
  Signal answer;
};

__global__ void produce(Board* board, unsigned k) {
  board->pieces[k][threadIdx.x] = (k + 1) * (threadIdx.x + 1);
  complete(board->ready[k]);
}

// One thread polls, while the others rest at the barrier.
__global__ void gather(Board* board) {
  __shared__ unsigned arrived;
  if (threadIdx.x == 0) {
    lesson::store_release(&board->started.value, 1);
    arrived = 0;
    while (arrived < piece_count && wait_for_change(board->ready[arrived], 0)) ++arrived;
  }
  __syncthreads();
  if (arrived < piece_count) return;
  unsigned total = 0;
  for (const auto& piece : board->pieces) total += piece[threadIdx.x];
  board->totals[threadIdx.x] = total;
  complete(board->done);
}

// AMD spreads streams over four hardware queues. With a stream each, a producer would land behind
// `gather` and never start. These two streams and the null stream get a queue each.
void gather_ahead(Board* board, hipStream_t waiter, hipStream_t producers) {
  *board = Board{};
  // One block, which leaves the rest of the device to the producers.
  hipLaunchKernelGGL(gather, 1, block_size, 0, waiter, board);
  HIP_CHECK_LAUNCH();
  lesson::require(wait_for_change(board->started, 0), "the waiting kernel starts in time");

  // Until the last signal is on its way, no call may wait for the device: not even hipFree.
  for (unsigned k = 0; k < piece_count; ++k) {
    hipLaunchKernelGGL(produce, 1, block_size, 0, producers, board, k);
    HIP_CHECK_LAUNCH();
  }
  lesson::require(wait_for_change(board->done, 0), "the producers run beside the waiting kernel");
  // The signal alone makes the totals safe to read. No stream has been waited for.
  lesson::verify("ten signals", board->totals, block_size,
                 [](size_t i) { return piece_count * (piece_count + 1) / 2 * (i + 1); });
  HIP_CHECK(hipDeviceSynchronize());
}

// A kernel's first launch loads its code, and that may wait for a kernel that is spinning.
void load_producer(Board* board, hipStream_t stream) {
  hipLaunchKernelGGL(produce, 1, block_size, 0, stream, board, 0u);
  HIP_CHECK_LAUNCH();
  HIP_CHECK(hipStreamSynchronize(stream));
}

__host__ __device__ unsigned answer_to(unsigned question) { return 3 * question + 1; }

__global__ void answer_once(Board* board, unsigned question) {
  if (threadIdx.x == 0) board->answer.value = answer_to(question);
}

__global__ void keep_answering(Board* board, unsigned trips) {
  if (threadIdx.x != 0) return;
  for (unsigned trip = 0, last = 0; trip < trips; ++trip) {
    const unsigned question = wait_for_change(board->question, last);
    if (question == last) return;
    lesson::store_release(&board->answer.value, answer_to(question));
    last = question;
  }
}

// The baseline: a launch and a wait for every question.
void ask_by_launching(Board* board, std::vector<unsigned>& answers, hipStream_t stream) {
  for (unsigned trip = 0; trip < answers.size(); ++trip) {
    hipLaunchKernelGGL(answer_once, 1, block_size, 0, stream, board, trip + 1);
    HIP_CHECK_LAUNCH();
    HIP_CHECK(hipStreamSynchronize(stream));
    answers[trip] = board->answer.value;
  }
}

// One launch for all the questions.
void ask_by_signal(Board* board, std::vector<unsigned>& answers, hipStream_t stream) {
  const auto trips = static_cast<unsigned>(answers.size());
  hipLaunchKernelGGL(keep_answering, 1, block_size, 0, stream, board, trips);
  HIP_CHECK_LAUNCH();
  for (unsigned trip = 0, last = 0; trip < trips; ++trip) {
    lesson::store_release(&board->question.value, trip + 1);
    answers[trip] = wait_for_change(board->answer, last);
    if (answers[trip] == last) lesson::stop(lesson::exit_failed, "The kernel stopped answering.");
    last = answers[trip];
  }
  HIP_CHECK(hipStreamSynchronize(stream));
}

void compare_round_trips(lesson::Run& run, Board* board, hipStream_t stream) {
  const size_t trips = run.count("--trips");
  std::vector<unsigned> answers(trips);
  const auto reset = [&] {
    *board = Board{};
    lesson::poison(answers.data(), trips);
  };
  const auto check = [&](const std::string& name) {
    lesson::verify(name, answers.data(), trips, [](size_t trip) { return answer_to(trip + 1); });
  };
  lesson::Comparison ways(run, reset, check);
  ways.add("launch and synchronise", [&] { ask_by_launching(board, answers, stream); });
  ways.add("signal", [&] { ask_by_signal(board, answers, stream); });
  ways.measure("round_trips", lesson::format("%zu round trips from host to device", trips));

  run.notice(lesson::format("A round trip took %.2f us by signal and %.2f us by launching.",
                            1000 * ways.median_ms("signal") / trips,
                            1000 * ways.median_ms("launch and synchronise") / trips));
  ways.notice_gain("signal", "launch and synchronise", "it goes through memory, not the runtime.",
                   lesson::on_cpu ? "the two polling threads had to share a core."
                                  : "too few trips to pay for the one launch, or a shared GPU.");
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, "Signals between the host and running kernels, through flags.",
                  {lesson::count_option("--trips", "round trips to time", {1000, 50}, 10000000),
                   lesson::repeat_option(), lesson::timeline_option()});

  // Only coherent memory shows a write to the other side while a kernel is still running.
  const lesson::PinnedArray<Board> board(1, hipHostMallocCoherent | hipHostMallocMapped);
  const lesson::Stream waiter(hipStreamNonBlocking), producers(hipStreamNonBlocking);

  load_producer(board, producers);
  gather_ahead(board, waiter, producers);
  run.timeline().group("A kernel that waits for ten signals");
  run.timeline().name_stream(waiter, "waiter");
  run.timeline().name_stream(producers, "producers");
  run.timeline().record("launched ahead", [&] { gather_ahead(board, waiter, producers); });
  run.notice(
      "The waiting kernel was running before its ten producers were launched, and the host read "
      "its totals without waiting for any stream.");

  compare_round_trips(run, board, waiter);
  return run.finish();
}
