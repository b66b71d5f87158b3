// The program that bench.py checks: an ordinary chunked saxpy of about 100 lines.
// Usage: bench ELEMENTS ROUNDS. Each round queues 5 operations on each of 4 streams.
#include <hip/hip_runtime.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

#define CHECK(call)                                                    \
  do {                                                                 \
    const hipError_t status = (call);                                  \
    if (status != hipSuccess) {                                        \
      std::cerr << #call << ": " << hipGetErrorString(status) << '\n'; \
      std::exit(1);                                                    \
    }                                                                  \
  } while (false)

constexpr int stream_count = 4;
constexpr unsigned block = 64;

__global__ void saxpy(size_t n, float a, const float* x, const float* y, float* out) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}

struct Arrays {
  float* h_in;
  float* h_out;
  float* d_x;
  float* d_y;
  float* d_out;
};

Arrays allocate(size_t n) {
  Arrays arrays{};
  CHECK(hipHostMalloc(&arrays.h_in, n * sizeof(float)));
  CHECK(hipHostMalloc(&arrays.h_out, n * sizeof(float)));
  CHECK(hipMalloc(&arrays.d_x, n * sizeof(float)));
  CHECK(hipMalloc(&arrays.d_y, n * sizeof(float)));
  CHECK(hipMalloc(&arrays.d_out, n * sizeof(float)));
  return arrays;
}

void release(const Arrays& arrays) {
  CHECK(hipHostFree(arrays.h_in));
  CHECK(hipHostFree(arrays.h_out));
  CHECK(hipFree(arrays.d_x));
  CHECK(hipFree(arrays.d_y));
  CHECK(hipFree(arrays.d_out));
}

void queue_chunk(const Arrays& a, size_t at, size_t n, hipStream_t stream, hipEvent_t done) {
  const size_t bytes = n * sizeof(float);
  CHECK(hipMemcpyAsync(a.d_x + at, a.h_in + at, bytes, hipMemcpyHostToDevice, stream));
  CHECK(hipMemcpyAsync(a.d_y + at, a.h_in + at, bytes, hipMemcpyHostToDevice, stream));
  saxpy<<<(n + block - 1) / block, block, 0, stream>>>(n, 2, a.d_x + at, a.d_y + at, a.d_out + at);
  CHECK(hipGetLastError());
  CHECK(hipMemcpyAsync(a.h_out + at, a.d_out + at, bytes, hipMemcpyDeviceToHost, stream));
  CHECK(hipEventRecord(done, stream));
}

double cpu_seconds(const rusage& usage) {
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

int main(int, char** argv) {
  const size_t chunk = std::strtoul(argv[1], nullptr, 10) / stream_count;
  const size_t n = chunk * stream_count;
  const long rounds = std::strtol(argv[2], nullptr, 10);
  const Arrays arrays = allocate(n);
  std::vector<hipStream_t> streams(stream_count);
  std::vector<hipEvent_t> events(stream_count);
  for (hipStream_t& stream : streams) CHECK(hipStreamCreate(&stream));
  for (hipEvent_t& event : events) CHECK(hipEventCreate(&event));
  for (size_t i = 0; i < n; ++i) arrays.h_in[i] = i % 1000;

  for (long round = 0; round < rounds; ++round) {
    for (int i = 0; i < stream_count; ++i) {
      queue_chunk(arrays, i * chunk, chunk, streams[i], events[i]);
    }
    if (round % 10 == 9) CHECK(hipDeviceSynchronize());
  }
  for (hipEvent_t event : events) CHECK(hipEventSynchronize(event));
  size_t wrong = 0;
  for (size_t i = 0; i < n; ++i) wrong += arrays.h_out[i] != 3.0F * (i % 1000);

  for (hipEvent_t event : events) CHECK(hipEventDestroy(event));
  for (hipStream_t stream : streams) CHECK(hipStreamDestroy(stream));
  release(arrays);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%f %ld\n", cpu_seconds(usage), usage.ru_maxrss);
  return wrong == 0 ? 0 : 1;
}
