// Lesson 04, going further: the tuned pipeline.
//
// No form can beat the floor: one upload and one download of the whole array at the same time.
// To get near it, use many chunks, and one stream for each engine instead of one for each chunk.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "lesson.hpp"

namespace {

__host__ __device__ float square_root(float x, int steps) {
  float root = x;
  for (int step = 0; step < steps; ++step) root = (root + x / root) / 2;
  return root;
}

__global__ void take_roots(float* data, size_t n, int steps) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    data[i] = square_root(data[i], steps);
  }
}

struct Chunk {
  const float* h_in;
  float* d_data;
  float* h_out;
  size_t n;
  int steps;

  size_t size_bytes() const { return n * sizeof(float); }
};

void launch(const Chunk& c, hipStream_t stream) {
  const unsigned blocks = std::min(lesson::blocks_for(c.n, 256), 1u << 22);
  hipLaunchKernelGGL(take_roots, blocks, 256, 0, stream, c.d_data, c.n, c.steps);
  HIP_CHECK_LAUNCH();
}

// The baseline: the main lesson's form, with a stream for each of four chunks.
void four_streams(const std::vector<Chunk>& chunks, const std::vector<lesson::Stream>& streams) {
  for (size_t k = 0; k < chunks.size(); ++k) {
    const Chunk& c = chunks[k];
    HIP_CHECK(hipMemcpyAsync(c.d_data, c.h_in, c.size_bytes(), hipMemcpyHostToDevice, streams[k]));
    launch(c, streams[k]);
    HIP_CHECK(hipMemcpyAsync(c.h_out, c.d_data, c.size_bytes(), hipMemcpyDeviceToHost, streams[k]));
  }
  HIP_CHECK(hipDeviceSynchronize());
}

// A stream for each engine. Events, the subject of lesson 05, hand a chunk from one to the next.
struct Engines {
  explicit Engines(size_t chunk_count) : uploaded(chunk_count), computed(chunk_count) {}
  lesson::Stream up, compute, down;
  std::vector<lesson::Event> uploaded, computed;
};

void pipeline(const std::vector<Chunk>& chunks, const Engines& e) {
  for (size_t k = 0; k < chunks.size(); ++k) {
    const Chunk& c = chunks[k];
    HIP_CHECK(hipMemcpyAsync(c.d_data, c.h_in, c.size_bytes(), hipMemcpyHostToDevice, e.up));
    HIP_CHECK(hipEventRecord(e.uploaded[k], e.up));

    HIP_CHECK(hipStreamWaitEvent(e.compute, e.uploaded[k], 0));
    launch(c, e.compute);
    HIP_CHECK(hipEventRecord(e.computed[k], e.compute));

    HIP_CHECK(hipStreamWaitEvent(e.down, e.computed[k], 0));
    HIP_CHECK(hipMemcpyAsync(c.h_out, c.d_data, c.size_bytes(), hipMemcpyDeviceToHost, e.down));
  }
  HIP_CHECK(hipStreamSynchronize(e.down));  // the last download comes after everything else
}

// The floor: both copies at once, and no kernel. d_ready already holds what is downloaded.
void copies_alone(const Chunk& all, const float* d_ready, const Engines& e) {
  HIP_CHECK(hipMemcpyAsync(all.d_data, all.h_in, all.size_bytes(), hipMemcpyHostToDevice, e.up));
  HIP_CHECK(hipMemcpyAsync(all.h_out, d_ready, all.size_bytes(), hipMemcpyDeviceToHost, e.down));
  HIP_CHECK(hipDeviceSynchronize());
}

// Only one direction is busy during the first upload and the last download, which argues for
// small chunks. Every chunk has a fixed cost, which argues for few. The sum of the two is least
// when the count grows with the square root of the size.
size_t chunk_count_for(size_t size_bytes) {
  return std::clamp<size_t>(std::sqrt(size_bytes / (64.0 * lesson::KiB)), 1, 256);
}

// Cuts at multiples of 1024 elements, because copies are fastest between aligned addresses.
std::vector<Chunk> split(const Chunk& all, size_t count) {
  const size_t length = ((all.n - 1) / count / 1024 + 1) * 1024;
  std::vector<Chunk> chunks;
  for (size_t first = 0; first < all.n; first += length) {
    const size_t n = std::min(length, all.n - first);
    chunks.push_back({all.h_in + first, all.d_data + first, all.h_out + first, n, all.steps});
  }
  return chunks;
}

void compare_forms(lesson::Run& run, const Chunk& all, const float* d_ready) {
  const size_t n = all.n, asked = run.count("--chunks");
  const std::vector<Chunk> quarters = split(all, 4);
  const std::vector<Chunk> chunks = split(all, asked ? asked : chunk_count_for(all.size_bytes()));
  const std::vector<lesson::Stream> streams(4);
  const Engines engines(chunks.size());

  const lesson::Reference<float> roots(n, [=](float x) { return square_root(x, all.steps); });
  const auto reset = [&] {
    lesson::poison(all.h_out, n);
    HIP_CHECK(hipMemset(all.d_data, lesson::poison_byte, all.size_bytes()));
    HIP_CHECK(hipDeviceSynchronize());
  };
  const auto check = [&](const std::string& name) { lesson::verify(name, all.h_out, n, roots); };
  const auto check_copies = [&](const std::string& name) {
    lesson::verify_copy(name, all.h_out, n);
    HIP_CHECK(hipMemcpy(all.h_out, all.d_data, all.size_bytes(), hipMemcpyDeviceToHost));
    lesson::verify_copy(name, all.h_out, n);
  };

  lesson::Comparison forms(run, reset, check);
  forms.add("four streams", [&] { four_streams(quarters, streams); });
  forms.add("pipeline", [&] { pipeline(chunks, engines); });
  forms.add(
      "floor", [&] { copies_alone(all, d_ready, engines); }, check_copies);
  forms.measure("pipeline",
                lesson::format("%s, which the pipeline cuts into %zu chunks",
                               lesson::format_bytes(all.size_bytes()).c_str(), chunks.size()));
  run.timeline().name_stream(engines.up, "up");
  run.timeline().name_stream(engines.compute, "compute");
  run.timeline().name_stream(engines.down, "down");
  forms.record_timeline();

  forms.notice_gain("pipeline", "four streams",
                    "smaller chunks shorten the start and the end, when one direction idles.",
                    lesson::on_cpu ? "here copies and kernels share the same few cores."
                                   : "the array is small, or the kernel is the slowest stage.");
  run.notice(lesson::format(
      "The pipeline took %.2fx the floor, where the link carried %.1f GB/s in each direction.",
      forms.speedup("floor", "pipeline"),
      lesson::gb_per_s(all.size_bytes(), forms.median_ms("floor"))));
}

}  // namespace

int main(int argc, char** argv) {
  lesson::Run run(
      argc, argv, "Runs a tuned pipeline, and compares it with the limit of the link.",
      {lesson::size_option("--size", "size of the array", {256 * lesson::MiB, 16 * lesson::MiB}),
       lesson::count_option("--chunks", "chunks; 0 picks them from the size", 0, 4096, 0),
       lesson::count_option("--steps", "compute per element, in Newton steps", {128, 2}, 100000),
       lesson::repeat_option(), lesson::timeline_option()});
  const size_t n = run.elements<float>({2, 2});

  const lesson::PinnedArray<float> h_in(n), h_out(n);
  const lesson::DeviceArray<float> d_data(n), d_ready(n);
  lesson::fill_input(h_in.get(), n);
  HIP_CHECK(hipMemcpy(d_ready, h_in, n * sizeof(float), hipMemcpyHostToDevice));

  compare_forms(run, {h_in, d_data, h_out, n, run.count("--steps")}, d_ready);
  return run.finish();
}
