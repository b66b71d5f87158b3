// Lesson 04: overlap copies with kernels.
//
// A GPU can upload, compute and download at the same time, but only on different data. So cut the
// array into chunks and give each chunk a stream. All three forms below give identical results.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

// Newton's square root. More steps make the kernel heavier while the copies stay the same.
template <class T>
__host__ __device__ T square_root(T x, int steps) {
  T root = x;
  for (int step = 0; step < steps; ++step) root = (root + x / root) / 2;
  return root;
}

// Each thread strides on by the size of the grid, so a grid of any size covers any n.
template <class T>
__global__ void take_roots(T* data, size_t n, int steps) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    data[i] = square_root(data[i], steps);
  }
}

// A part of the array, and the stream that works on it.
template <class T>
struct Chunk {
  const T* h_in;
  T* d_data;
  T* h_out;
  size_t n;
  int steps;
  hipStream_t stream;
};

template <class T>
void launch(const Chunk<T>& c) {
  // AMD GPUs take fewer than 2^32 threads in a grid; the stride covers what lies beyond.
  const unsigned blocks = std::min(lesson::blocks_for(c.n, 256), 1u << 22);
  hipLaunchKernelGGL(take_roots<T>, blocks, 256, 0, c.stream, c.d_data, c.n, c.steps);
  HIP_CHECK_LAUNCH();
}

// The baseline. Each step needs all of the one before, so two of the three engines always idle.
template <class T>
void all_at_once(const Chunk<T>& all) {
  HIP_CHECK(hipMemcpy(all.d_data, all.h_in, all.n * sizeof(T), hipMemcpyHostToDevice));
  launch(all);
  HIP_CHECK(hipMemcpy(all.h_out, all.d_data, all.n * sizeof(T), hipMemcpyDeviceToHost));
}

// Each stream gets its upload, kernel and download before the next stream gets anything.
template <class T>
void chunk_by_chunk(const std::vector<Chunk<T>>& chunks) {
  for (const Chunk<T>& c : chunks) {
    HIP_CHECK(hipMemcpyAsync(c.d_data, c.h_in, c.n * sizeof(T), hipMemcpyHostToDevice, c.stream));
    launch(c);
    HIP_CHECK(hipMemcpyAsync(c.h_out, c.d_data, c.n * sizeof(T), hipMemcpyDeviceToHost, c.stream));
  }
  // So far the work is only queued. h_out must not be read before this wait.
  HIP_CHECK(hipDeviceSynchronize());
}

// The same work in the same streams, queued in another order.
template <class T>
void stage_by_stage(const std::vector<Chunk<T>>& chunks) {
  for (const Chunk<T>& c : chunks) {
    HIP_CHECK(hipMemcpyAsync(c.d_data, c.h_in, c.n * sizeof(T), hipMemcpyHostToDevice, c.stream));
  }
  for (const Chunk<T>& c : chunks) launch(c);
  for (const Chunk<T>& c : chunks) {
    HIP_CHECK(hipMemcpyAsync(c.h_out, c.d_data, c.n * sizeof(T), hipMemcpyDeviceToHost, c.stream));
  }
  HIP_CHECK(hipDeviceSynchronize());
}

// One chunk per stream. Their lengths differ by at most one, and none is empty.
template <class T>
std::vector<Chunk<T>> split(const Chunk<T>& all, const std::vector<lesson::Stream>& streams) {
  const size_t count = std::min(streams.size(), all.n);
  std::vector<Chunk<T>> chunks;
  for (size_t k = 0; k < count; ++k) {
    const size_t first = all.n * k / count, n = all.n * (k + 1) / count - first;
    chunks.push_back(
        {all.h_in + first, all.d_data + first, all.h_out + first, n, all.steps, streams[k]});
  }
  return chunks;
}

// The time without the transfers: they still happen, but outside the timer.
template <class T>
double kernel_alone_ms(const Chunk<T>& all) {
  HIP_CHECK(hipMemcpy(all.d_data, all.h_in, all.n * sizeof(T), hipMemcpyHostToDevice));
  lesson::EventTimer timer(all.stream);
  launch(all);
  const double elapsed_ms = timer.elapsed_ms();
  HIP_CHECK(hipMemcpy(all.h_out, all.d_data, all.n * sizeof(T), hipMemcpyDeviceToHost));
  return elapsed_ms;
}

template <class T>
void compare_forms(lesson::Run& run, const std::string& precision) {
  const size_t n = run.elements<T>({2, 1});
  const int steps = run.count("--steps");
  // Copies only overlap from pinned memory, which hipHostMalloc gives. Lesson 06 tells why.
  const lesson::PinnedArray<T> h_in(n), h_out(n);
  const lesson::DeviceArray<T> d_data(n);
  const std::vector<lesson::Stream> streams(run.count("--streams"));
  const Chunk<T> all{h_in, d_data, h_out, n, steps, nullptr};
  const std::vector<Chunk<T>> chunks = split(all, streams);

  lesson::fill_input(h_in.get(), n);
  const lesson::Reference<T> expected(n, [=](T x) { return square_root(x, steps); });
  const auto check = [&](const std::string& name) { lesson::verify(name, all.h_out, n, expected); };
  const auto reset = [&] {
    lesson::poison(all.h_out, n);
    HIP_CHECK(hipMemset(d_data, lesson::poison_byte, n * sizeof(T)));
    HIP_CHECK(hipDeviceSynchronize());
  };

  lesson::Comparison forms(run, reset, check);
  forms.add("all at once", [&] { all_at_once(all); });
  forms.add("chunk by chunk", [&] { chunk_by_chunk(chunks); });
  forms.add("stage by stage", [&] { stage_by_stage(chunks); });
  forms.measure(precision, lesson::format("%s, with the transfers: %zu elements, %zu chunks",
                                          precision.c_str(), n, chunks.size()));
  forms.record_timeline();

  const lesson::Samples kernel = lesson::measure(run.repeat(), [&] {
    reset();
    const double elapsed_ms = kernel_alone_ms(all);
    check("kernel alone");
    return elapsed_ms;
  });
  lesson::Table table(precision + "_kernel", precision + ", without the transfers",
                      {"variant", "median ms", "min ms", "max ms"});
  table.add("kernel alone", kernel);
  run.print(table);

  run.notice(lesson::format("In %s the kernel alone takes %.3g ms; with the transfers, %.3g ms.",
                            precision.c_str(), kernel.median_ms(), forms.median_ms("all at once")));
  const char* why_not = chunks.size() == 1 ? "one chunk has nothing to overlap with."
                        : lesson::on_cpu   ? "here copies and kernels share the same few cores."
                                           : "the chunks are tiny, or one stage dwarfs the others.";
  forms.notice_gain("chunk by chunk", "all at once",
                    "one chunk is copied while another is computed.", why_not);
  forms.notice_gain("stage by stage", "all at once",
                    "the streams, not the order of the calls, decide what may overlap.", why_not);
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Processes one array all at once, and in chunks that overlap on several streams.",
      {lesson::size_option("--size", "size of the array", {256 * lesson::MiB, 16 * lesson::MiB}),
       lesson::choice_option("--precision", "float, double or both", {"both", "f32", "f64"}),
       lesson::count_option("--streams", "streams, each with one chunk", 4, 1024),
       lesson::count_option("--steps", "compute per element, in Newton steps", {128, 2}, 100000),
       lesson::repeat_option(), lesson::timeline_option()});

  if (run.text("--precision") != "f64") compare_forms<float>(run, "f32");
  if (run.text("--precision") != "f32") compare_forms<double>(run, "f64");
  return run.finish();
}
