// Kernels that miss their buffers for reasons that deserve a name. See test_kernels.py.
#include <hip/hip_runtime.h>

template <class Body>
__global__ void call(Body body) {
  body();
}

struct Scale {
  int* out;
  int factor;
  void run() {
    call<<<1, 1>>>([=] { *out = factor; });  // <- error kernel-uses-pageable-memory: captured: this
  }
};

struct View {
  const int* values;
};
__global__ void first_of(View view, int* out) {
  *out = view.values[0];  // <- error kernel-uses-pageable-memory: inside one of its arguments
}

__global__ void scaled(const int* table, int step, int* out) {
  *out = table[step * 64 / 50'000'000];  // <- error out-of-bounds: index overflowed
}

// The overflow has nothing to do with the index.
__global__ void hashed(int* table, int seed) {
  table[64] = seed * seed;  // <- error out-of-bounds: writes byte 256 of a buffer of 256 bytes
}

int main() {
  int *table = nullptr, *out = nullptr, on_host = 1;
  (void)hipMalloc(&table, 64 * sizeof(int));
  (void)hipMalloc(&out, sizeof(int));
  Scale scale{out, 2};
  scale.run();
  first_of<<<1, 1>>>(View{&on_host}, out);
  scaled<<<1, 1>>>(table, 49'999'999, out);
  hashed<<<1, 1>>>(table, 1 << 20);
  (void)hipFree(table);
  return hipFree(out);
}
