// Both launches and the allocation lie in helpers, so the finding must name their callers.
#include "../corpus.hpp"

struct Vector {
  int* data = nullptr;
  Vector() { HIP_CHECK(hipMalloc(&data, bytes)); }  // <- note
  ~Vector() { HIP_CHECK(hipFree(data)); }
};

void assign(const Vector& vector, int value, hipStream_t stream) {
  fill<<<1, n, 0, stream>>>(vector.data, value);  // <- stream-race
}

CORPUS_CASE {
  const Vector vector;                        // <- note
  const Stream first;                         // <- note
  const Stream second;                        // <- note
  assign(vector, 1, first);                   // <- note
  assign(vector, 1, fixed ? first : second);  // <- note
  return device_holds(vector.data, 1);
}
