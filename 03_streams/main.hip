// Lesson 03: streams.
//
// A stream is a queue of work for the device. Work in one stream runs in order; work in different
// streams may run at the same time, if the device has room for it.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <array>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Runs four kernels on the null stream, and on four streams.
  --size BYTES         data of a large kernel (32M, or 8M without a GPU)
  --steps 1..10000000  work per thread in a small kernel (400000, or 50000 without a GPU)
  --repeat 1..100000   timed runs, after one warm-up (5)
  --timeline FILE      write the timeline as FILE.svg, or FILE.json for Perfetto)";

constexpr int parts = 4;
constexpr unsigned block_size = 64;
constexpr size_t max_blocks = 1 << 22;  // AMD GPUs take fewer than 2^32 threads in a grid
using Streams = std::array<hipStream_t, parts>;

// Busy work that no compiler can shorten: each step needs the one before.
__host__ __device__ unsigned scramble(unsigned x, int steps) {
  for (int step = 0; step < steps; ++step) x = (x ^ (x >> 15)) * 2654435761u;
  return x;
}

__global__ void scramble_all(unsigned* data, size_t n, int steps) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    data[i] = scramble(data[i], steps);
  }
}

__global__ void do_nothing() {}

// Four independent parts of n elements each, one after the other in d_data.
struct Job {
  unsigned* d_data;
  size_t n;
  int steps;
};

void launch(const Job& job, int part, int steps, hipStream_t stream) {
  const unsigned blocks = std::min((job.n + block_size - 1) / block_size, max_blocks);
  scramble_all<<<blocks, block_size, 0, stream>>>(job.d_data + part * job.n, job.n, steps);
  HIP_CHECK_LAUNCH();
}

// The baseline. Work goes to the null stream, or default stream, when no other is named.
void on_the_null_stream(const Job& job) {
  for (int part = 0; part < parts; ++part) launch(job, part, job.steps, nullptr);
  HIP_CHECK(hipDeviceSynchronize());
}

void on_four_streams(const Job& job, const Streams& streams) {
  for (int part = 0; part < parts; ++part) launch(job, part, job.steps, streams[part]);
  HIP_CHECK(hipDeviceSynchronize());
}

// Each part is now done by two kernels, and the second needs the first's result. They share a
// stream, and that alone keeps them in order.
void in_two_halves(const Job& job, const Streams& streams) {
  for (int part = 0; part < parts; ++part) {
    launch(job, part, job.steps / 2, streams[part]);
    launch(job, part, job.steps - job.steps / 2, streams[part]);
  }
  HIP_CHECK(hipDeviceSynchronize());
}

// Work on the null stream waits for all blocking streams, and their later work waits for it. So
// even an empty kernel there serializes them. Non-blocking streams ignore it.
void with_null_stream_between(const Job& job, const Streams& streams) {
  for (int part = 0; part < parts; ++part) {
    launch(job, part, job.steps, streams[part]);
    do_nothing<<<1, block_size>>>();
    HIP_CHECK_LAUNCH();
  }
  HIP_CHECK(hipDeviceSynchronize());
}

// Uploads fresh inputs before each run of a variant, and verifies the results after it.
lesson::Comparison comparison_for(lesson::Run& run, const Job& job, unsigned* h_data) {
  const size_t n = parts * job.n;
  const lesson::Reference<unsigned> expected(n, [=](unsigned x) { return scramble(x, job.steps); });
  const auto reset = [=] {
    lesson::fill_input(h_data, n);
    HIP_CHECK(hipMemcpy(job.d_data, h_data, n * sizeof(unsigned), hipMemcpyHostToDevice));
    HIP_CHECK(hipDeviceSynchronize());  // non-blocking streams would not wait for that copy
  };
  const auto check = [=](const auto& name) {
    HIP_CHECK(hipMemcpy(h_data, job.d_data, n * sizeof(unsigned), hipMemcpyDeviceToHost));
    lesson::verify(name, h_data, n, expected);
  };
  return {run, reset, check};
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const size_t n = run.elements<unsigned>({/*on_host=*/parts, /*on_device=*/parts});
  const int steps = run.count("--steps");

  std::vector<unsigned> h_data(parts * std::max<size_t>(n, block_size));
  unsigned* d_data = nullptr;
  HIP_CHECK(hipMalloc(&d_data, h_data.size() * sizeof(unsigned)));
  Streams blocking, non_blocking;
  for (hipStream_t& s : blocking) HIP_CHECK(hipStreamCreate(&s));
  for (hipStream_t& s : non_blocking) HIP_CHECK(hipStreamCreateWithFlags(&s, hipStreamNonBlocking));

  const Job small{d_data, block_size, steps};
  auto compare = comparison_for(run, small, h_data.data());
  compare.add("null stream", [&] { on_the_null_stream(small); });
  compare.add("four streams", [&] { on_four_streams(small, blocking); });
  compare.add("four streams, in halves", [&] { in_two_halves(small, blocking); });
  compare.add("blocking + null", [&] { with_null_stream_between(small, blocking); });
  compare.add("non-blocking + null", [&] { with_null_stream_between(small, non_blocking); });
  compare.print("small", "Four small kernels, of one block each");

  const Job large{d_data, n, steps / 1000 + 1};  // far more threads, so far fewer steps for each
  auto compare_large = comparison_for(run, large, h_data.data());
  compare_large.add("large, null stream", [&] { on_the_null_stream(large); });
  compare_large.add("large, four streams", [&] { on_four_streams(large, blocking); });
  compare_large.print("large", "Four large kernels, of many blocks each");

  for (hipStream_t s : blocking) HIP_CHECK(hipStreamDestroy(s));
  for (hipStream_t s : non_blocking) HIP_CHECK(hipStreamDestroy(s));
  HIP_CHECK(hipFree(d_data));
  return run.finish();
}
