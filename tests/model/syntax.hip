// Device code in the forms that the counting pass could mistake. It must be counted, and give the
// same results as before. With BIT_FIELD it cannot be counted, and must still work.
#include <hip/hip_runtime.h>

#include <array>
#include <utility>

#include "hip_utils.hpp"

namespace shapes {

struct Point {
  int x, y;
  __device__ Point(int a, int b) : x{a}, y(b / 2) {}
  __device__ int sum() const { return this->x + y; }
  __device__ Point& operator+=(const Point& other) {
    x += other.x;
    return *this;
  }
  __device__ int operator[](int k) const { return k == 0 ? x : y; }
  template <int k>
  __device__ int get() const {
    return (*this)[k];
  }
};

struct Sizes {
  static const int undefined_elsewhere = 4;
  int values[4];
};

__host__ __device__ constexpr int half(int n, int by) { return n / by; }

template <class T, int n>
__device__ T first(const T (&values)[n]) {
  return *values;
}

}  // namespace shapes

struct Flags {
#ifdef BIT_FIELD
  unsigned low : 3;
#else
  unsigned low;
#endif
};

__constant__ int table[3];
__device__ int counter{0};

template <int n>
__global__ void __launch_bounds__(64) all_forms(int* out, const int* in, Flags* flags) {
  using shapes::Point;
  constexpr int two = shapes::half(n, 2);
  static_assert(two == 2, "counting must leave constants constant");
  __shared__ int tile[n][n / two], flat[n];
  int local[n / two] = {in[1], *in}, *next = local, *const rows[2] = {tile[0], flat};
  const std::array<int, n> zeros{};
  std::pair<int, int> pairs[1] = {{1, 2}};
  const auto [left, right] = pairs[0];
  int(*grid)[2] = reinterpret_cast<int(*)[2]>(out);
  Point point(in[2], 6), *to_point = &point;
  shapes::Sizes sizes{{1, 2, 3, 4}};
  const auto twice = [&](int k) -> int {
    int own[2] = {in[k], in[k]};
    return own[0] + own[1];
  };

  *next++ += 1;
  // clang-format off
  if (in[0] == 7) *out = *next;
  else if (in[0] < 7 && in[1] > 0) out[0] = -1;
  else
    out[0] = -2;
  // clang-format on
  grid[0][1] = local[0] * *next / (int)sizeof(local[0]) % shapes::Sizes::undefined_elsewhere;
  rows[0][1] = rows[1][0] = (point += point).sum() + to_point->y + point[1] + (&point)[0].get<0>();
  __syncthreads();
  out[2] = tile[0][1] + zeros[1] + left + right + (&sizes)->values[3] + shapes::first(local);
  out[3] = 0;
#pragma unroll
  for (int k = 0, *p = out + 3; k < n; ++k) switch (k) {
      case 0:
        ++*p;
        [[fallthrough]];
      case 1: {
        p[0] <<= 1;
        break;
      }
      default:
        do out[3]++;
        while (false);
    }
  for (const int value : sizes.values) out[3] += value;
  if constexpr (n > 100) out[n] = 1;
  out[4] = twice(2) + int(size_t{blockDim.x} * in[0] / -in[1]) + ((const int*)in)[1] + table[1];
  out[5] = static_cast<int>(sqrtf(16.f) / 125e-3f / .4f) + atomicAdd(&counter, 0);
  int* heap = new int[2];
  heap[1] = atomicAdd(out + 5, in[0]);
  out[6] = heap[1];
  delete[] heap;
  flags->low = 5;
  out[7] = flags[0].low;
}

int main() {
  int *data = nullptr, input[3] = {7, 3, 5};
  HIP_CHECK(hipHostMalloc(&data, 12 * sizeof(int)));
  std::memcpy(data + 8, input, sizeof input);
  const lesson::HostTimer timer;
  all_forms<4><<<1, 1>>>(data, data + 8, reinterpret_cast<Flags*>(data + 11));
  HIP_CHECK(hipDeviceSynchronize());
  for (int k = 0; k < 8; ++k) std::printf("%d ", data[k]);
  return timer.elapsed_ms() > 0 ? 0 : 1;
}
