// Reads of unwritten memory, some of whose results reach the host. See test_kernels.py.
#include <hip/hip_runtime.h>

#include <vector>

constexpr int n = 64;
constexpr size_t bytes = n * sizeof(int);

__global__ void warm(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // <- warning unwritten-read: never used
}
__global__ void relay(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // <- error unwritten-read
}
__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void to_pinned(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // <- error unwritten-read
}
__global__ void print(int* data) {
  printf("%d\n", ++*data);  // <- error unwritten-read
}
__global__ void find_negative(const int* in, int* found) {
  if (in[threadIdx.x] < 0) *found = 1;  // <- error unwritten-read
}

std::vector<int*> arrays;
int* fresh() {
  (void)hipMalloc(&arrays.emplace_back(), bytes);
  return arrays.back();
}
void download(int* to, const int* from) { (void)hipMemcpy(to, from, bytes, hipMemcpyDefault); }

int main() {
  std::vector<int> heap(n);
  int local[n];
  int* pinned = nullptr;
  (void)hipHostMalloc(&pinned, bytes);

  // The real run overwrites what the warm-up left.
  int *in = fresh(), *out = fresh();
  warm<<<1, n>>>(in, out);
  (void)hipMemset(in, 0, bytes);
  warm<<<1, n>>>(in, out);
  download(local, out);

  // The result passes through a second kernel and a copy.
  int *first = fresh(), *second = fresh(), *third = fresh();
  relay<<<1, n>>>(fresh(), first);
  twice<<<1, n>>>(first, second);
  (void)hipMemcpy(third, second, bytes, hipMemcpyDeviceToDevice);
  download(local, third);

  to_pinned<<<1, n>>>(fresh(), pinned);
  print<<<1, 1>>>(fresh());
  find_negative<<<1, n>>>(fresh(), out);
  (void)hipDeviceSynchronize();
  printf("%d\n", pinned[0]);

  // Copies that are only timed, and one whose use cannot be followed.
  constexpr hipMemcpyKind down = hipMemcpyDeviceToHost;
  (void)hipMemcpy(heap.data(), fresh(), bytes, down);  // <- warning unwritten-read: never used
  (void)hipMemcpy(local, fresh(), bytes, down);        // <- error unwritten-read

  for (int* array : arrays) (void)hipFree(array);
  return hipHostFree(pinned);
}
