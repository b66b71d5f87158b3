// Lesson 03: streams.
//
// A stream is a queue of work for the device. Work in one stream runs in order; work in different
// streams may run at the same time, if the device has room for it.
#include <hip/hip_runtime.h>

#include <array>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

using Streams = std::array<hipStream_t, 4>;

// Busy work that no compiler can shorten: each step needs the one before.
__host__ __device__ unsigned scramble(unsigned x, int steps) {
  for (int step = 0; step < steps; ++step) x = (x ^ (x >> 15)) * 2654435761u;
  return x;
}

__global__ void scramble_all(unsigned* data, size_t n, int steps) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = scramble(data[i], steps);
}

__global__ void do_nothing() {}

// Four independent parts of n elements each, one after the other in d_data.
struct Job {
  unsigned* d_data;
  size_t n;
  int steps;
};

void launch(const Job& job, int part, int steps, hipStream_t stream) {
  hipLaunchKernelGGL(scramble_all, lesson::blocks_for(job.n, 64), 64, 0, stream,
                     job.d_data + part * job.n, job.n, steps);
  HIP_CHECK_LAUNCH();
}

// The baseline. The null stream is the one that work goes to when no other is named.
void on_the_null_stream(const Job& job) {
  for (int part = 0; part < 4; ++part) launch(job, part, job.steps, nullptr);
  HIP_CHECK(hipDeviceSynchronize());
}

void on_four_streams(const Job& job, const Streams& streams) {
  for (int part = 0; part < 4; ++part) launch(job, part, job.steps, streams[part]);
  HIP_CHECK(hipDeviceSynchronize());
}

// Each part is now done by two kernels, and the second needs the first's result. They share a
// stream, and that alone keeps them in order.
void in_two_halves(const Job& job, const Streams& streams) {
  for (int part = 0; part < 4; ++part) {
    launch(job, part, job.steps / 2, streams[part]);
    launch(job, part, job.steps - job.steps / 2, streams[part]);
  }
  HIP_CHECK(hipDeviceSynchronize());
}

// Work on the null stream waits for all blocking streams, and their later work waits for it. Even
// an empty kernel there acts as a wall between them. Non-blocking streams ignore it.
void with_null_stream_between(const Job& job, const Streams& streams) {
  for (int part = 0; part < 4; ++part) {
    launch(job, part, job.steps, streams[part]);
    hipLaunchKernelGGL(do_nothing, 1, 64, 0, nullptr);
    HIP_CHECK_LAUNCH();
  }
  HIP_CHECK(hipDeviceSynchronize());
}

// A comparison that uploads fresh inputs before each run, and verifies the results after it.
lesson::Comparison checked(lesson::Run& run, const Job& job, std::vector<unsigned>& h_data) {
  const size_t n = 4 * job.n, size_bytes = n * sizeof(unsigned);
  h_data.resize(n);
  const lesson::Reference<unsigned> expected(n, [=](unsigned x) { return scramble(x, job.steps); });
  const auto reset = [=, &h_data] {
    lesson::fill_input(h_data.data(), n);
    HIP_CHECK(hipMemcpy(job.d_data, h_data.data(), size_bytes, hipMemcpyHostToDevice));
    HIP_CHECK(hipDeviceSynchronize());  // non-blocking streams would not wait for that copy
  };
  const auto check = [=, &h_data](const std::string& name) {
    HIP_CHECK(hipMemcpy(h_data.data(), job.d_data, size_bytes, hipMemcpyDeviceToHost));
    lesson::verify(name, h_data.data(), n, expected);
  };
  return {run, reset, check};
}

void small_kernels(lesson::Run& run, const Job& job, const Streams& blocking,
                   const Streams& non_blocking) {
  std::vector<unsigned> h_data;
  lesson::Comparison forms = checked(run, job, h_data);
  forms.add("null stream", [&] { on_the_null_stream(job); });
  forms.add("four streams", [&] { on_four_streams(job, blocking); });
  forms.add("four streams, in halves", [&] { in_two_halves(job, blocking); });
  forms.add("blocking + null", [&] { with_null_stream_between(job, blocking); });
  forms.add("non-blocking + null", [&] { with_null_stream_between(job, non_blocking); });
  forms.measure("small", "Four small kernels, of one block each");
  forms.record_timeline();

  const char* why_not = lesson::on_cpu ? "too few cores are free to run kernels side by side."
                                       : "the kernels end before the next is launched.";
  forms.notice_gain("four streams", "null stream", "small kernels run side by side.", why_not);
  forms.notice_gain("non-blocking + null", "blocking + null",
                    "an empty kernel on the null stream holds up blocking streams only.", why_not);
}

void large_kernels(lesson::Run& run, const Job& job, const Streams& streams) {
  std::vector<unsigned> h_data;
  lesson::Comparison forms = checked(run, job, h_data);
  forms.add("large, null stream", [&] { on_the_null_stream(job); });
  forms.add("large, four streams", [&] { on_four_streams(job, streams); });
  forms.measure("large", lesson::format("Four large kernels, of %u blocks each",
                                        lesson::blocks_for(job.n, 64)));
  forms.record_timeline();
  forms.notice_gain("large, four streams", "large, null stream",
                    "one kernel of this --size does not keep the whole device busy.",
                    "each kernel fills the device, and streams add no compute units.");
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Runs four kernels on the null stream, and on four streams.",
      {lesson::size_option("--size", "data of a large kernel", {32 * lesson::MiB, lesson::MiB}),
       lesson::count_option("--steps", "work per thread in a small kernel", {400'000, 50'000},
                            10'000'000),
       lesson::repeat_option(), lesson::timeline_option()});
  const size_t n = run.elements<unsigned>({4, 4});
  const int steps = run.count("--steps");

  Streams blocking, non_blocking;
  for (hipStream_t& s : blocking) HIP_CHECK(hipStreamCreate(&s));
  for (hipStream_t& s : non_blocking) HIP_CHECK(hipStreamCreateWithFlags(&s, hipStreamNonBlocking));

  const lesson::DeviceArray<unsigned> d_small(4 * size_t{64}), d_large(4 * n);
  small_kernels(run, {d_small, 64, steps}, blocking, non_blocking);
  large_kernels(run, {d_large, n, steps / 1000 + 1}, blocking);

  for (hipStream_t s : blocking) HIP_CHECK(hipStreamDestroy(s));
  for (hipStream_t s : non_blocking) HIP_CHECK(hipStreamDestroy(s));
  return run.finish();
}
