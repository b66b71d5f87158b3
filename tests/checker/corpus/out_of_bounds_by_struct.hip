// The struct comes from a call, and is stored by one thread too many.
#include "../corpus.hpp"

struct Point {
  float x, y, z;
};
__device__ Point diagonal(float at) { return {at, at, at}; }
__global__ void place(Point* points) {
  points[threadIdx.x] = diagonal(1);  // <- out-of-bounds
}

CORPUS_CASE {
  DeviceArray<Point> d_points(n);  // <- note
  place<<<1, fixed ? n : n + 1>>>(d_points);
  Point last{};
  HIP_CHECK(hipMemcpy(&last, d_points.get() + n - 1, sizeof last, down));
  return last.z == 1;
}
