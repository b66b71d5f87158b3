// Lesson 04: overlap copies with kernels.
//
// A GPU can upload, compute and download at the same time, but only on different data. So cut the
// array into chunks and give each chunk a stream. All three variants give identical results.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

const char* const usage = R"(Processes one array all at once, and in chunks that overlap.
  --size BYTES              size of the array (256M, or 16M without a GPU)
  --precision both|f32|f64  float, double or both
  --streams 1..1024         streams, each with one chunk (4)
  --steps 1..100000         compute per element, in Newton steps (128, or 2 without a GPU)
  --repeat 1..100000        timed runs, after one warm-up (5)
  --timeline FILE           write the timeline as FILE.svg, or FILE.json for Perfetto)";

constexpr unsigned block_size = 256;
constexpr size_t max_blocks = 1 << 22;  // AMD GPUs take fewer than 2^32 threads in a grid

// Newton's square root. More steps make the kernel heavier while the copies stay the same.
template <class Real>
__host__ __device__ Real square_root(Real x, int steps) {
  Real root = x;
  for (int step = 0; step < steps; ++step) root = (root + x / root) / 2;
  return root;
}

template <class Real>
__global__ void take_roots(Real* data, size_t n, int steps) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    data[i] = square_root(data[i], steps);
  }
}

// A part of the array, and the stream that works on it. Copies do not care what the bytes mean.
struct Chunk {
  void *h_in, *d_data, *h_out;
  size_t n, size_bytes;
  int steps;
  hipStream_t stream;
};

void launch(const Chunk& c) {
  const unsigned blocks = std::min((c.n + block_size - 1) / block_size, max_blocks);
  if (c.size_bytes == c.n * sizeof(float)) {  // --precision f32
    take_roots<<<blocks, block_size, 0, c.stream>>>(static_cast<float*>(c.d_data), c.n, c.steps);
  } else {
    take_roots<<<blocks, block_size, 0, c.stream>>>(static_cast<double*>(c.d_data), c.n, c.steps);
  }
  HIP_CHECK_LAUNCH();
}

// The baseline. Each stage needs all of the one before, so only one of the three runs at a time.
void all_at_once(const Chunk& all) {
  HIP_CHECK(hipMemcpy(all.d_data, all.h_in, all.size_bytes, hipMemcpyHostToDevice));
  launch(all);
  HIP_CHECK(hipMemcpy(all.h_out, all.d_data, all.size_bytes, hipMemcpyDeviceToHost));
}

// Each stream gets its upload, kernel and download before the next stream gets anything.
void chunk_by_chunk(const std::vector<Chunk>& chunks) {
  for (const Chunk& c : chunks) {
    HIP_CHECK(hipMemcpyAsync(c.d_data, c.h_in, c.size_bytes, hipMemcpyHostToDevice, c.stream));
    launch(c);
    HIP_CHECK(hipMemcpyAsync(c.h_out, c.d_data, c.size_bytes, hipMemcpyDeviceToHost, c.stream));
  }
  // So far the work is only queued. h_out must not be read before this wait.
  HIP_CHECK(hipDeviceSynchronize());
}

// The same work in the same streams, queued in another order.
void stage_by_stage(const std::vector<Chunk>& chunks) {
  for (const Chunk& c : chunks) {
    HIP_CHECK(hipMemcpyAsync(c.d_data, c.h_in, c.size_bytes, hipMemcpyHostToDevice, c.stream));
  }
  for (const Chunk& c : chunks) launch(c);
  for (const Chunk& c : chunks) {
    HIP_CHECK(hipMemcpyAsync(c.h_out, c.d_data, c.size_bytes, hipMemcpyDeviceToHost, c.stream));
  }
  HIP_CHECK(hipDeviceSynchronize());
}

// The time without the transfers: they still happen, but outside the timer.
double kernel_alone_ms(const Chunk& all) {
  HIP_CHECK(hipMemcpy(all.d_data, all.h_in, all.size_bytes, hipMemcpyHostToDevice));
  lesson::EventTimer timer(all.stream);
  launch(all);
  const double elapsed_ms = timer.elapsed_ms();
  HIP_CHECK(hipMemcpy(all.h_out, all.d_data, all.size_bytes, hipMemcpyDeviceToHost));
  return elapsed_ms;
}

template <class Real>
void compare_variants(lesson::Run& run, const std::string& precision) {
  const size_t n = run.elements<Real>({/*on_host=*/2, /*on_device=*/1});
  const int steps = run.count("--steps");
  Real *h_in = nullptr, *h_out = nullptr, *d_data = nullptr;
  HIP_CHECK(hipHostMalloc(&h_in, n * sizeof(Real)));  // only pinned memory overlaps: lesson 06
  HIP_CHECK(hipHostMalloc(&h_out, n * sizeof(Real)));
  HIP_CHECK(hipMalloc(&d_data, n * sizeof(Real)));
  const Chunk all{h_in, d_data, h_out, n, n * sizeof(Real), steps, nullptr};

  // One chunk per stream. Their lengths differ by at most one, and none is empty.
  std::vector<Chunk> chunks(std::min<size_t>(run.count("--streams"), n));
  for (size_t k = 0; k < chunks.size(); ++k) {
    const size_t at = n * k / chunks.size(), length = n * (k + 1) / chunks.size() - at;
    chunks[k] = {h_in + at, d_data + at, h_out + at, length, length * sizeof(Real), steps, nullptr};
    HIP_CHECK(hipStreamCreate(&chunks[k].stream));
  }

  lesson::fill_input(h_in, n);
  const lesson::Reference<Real> expected(n, [=](Real x) { return square_root(x, steps); });
  const auto check = [&](const std::string& name) { lesson::verify(name, h_out, n, expected); };
  const auto reset = [&] {  // so that no variant can pass with the results of the one before
    std::memset(h_out, 0, all.size_bytes);
    HIP_CHECK(hipMemset(d_data, 0, all.size_bytes));
    HIP_CHECK(hipDeviceSynchronize());
  };
  lesson::Comparison compare(run, reset, check);
  compare.add("all at once", [&] { all_at_once(all); });
  compare.add("chunk by chunk", [&] { chunk_by_chunk(chunks); });
  compare.add("stage by stage", [&] { stage_by_stage(chunks); });
  compare.print(precision, precision + ", with the transfers: " + std::to_string(n) +
                               " elements, " + std::to_string(chunks.size()) + " chunks");

  const std::string title = precision + ", without the transfers";
  run.measure(precision + "_kernel", title, {"variant", "median ms"}, [&](auto& table) {
    reset();
    table.add({"kernel alone", kernel_alone_ms(all)});
    check(title);
  });

  for (const Chunk& c : chunks) HIP_CHECK(hipStreamDestroy(c.stream));
  HIP_CHECK(hipFree(d_data));
  HIP_CHECK(hipHostFree(h_in));
  HIP_CHECK(hipHostFree(h_out));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(argc, argv, usage);
  const std::string precision = run.text("--precision");
  if (precision != "f64") compare_variants<float>(run, "f32");
  if (precision != "f32") compare_variants<double>(run, "f64");
  return run.finish();
}
