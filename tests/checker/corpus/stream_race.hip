// Two streams, and no event between the kernel that writes and the kernel that reads.
#include "../corpus.hpp"

__global__ void produce(int* data) {
  data[threadIdx.x] = 3;  // <- note
}
__global__ void consume(const int* data, int* out) {
  out[threadIdx.x] = data[threadIdx.x];  // <- note
}

CORPUS_CASE {
  DeviceArray<int> d_data(n);  // <- note
  DeviceArray<int> d_out(n);
  Stream first, second;
  Event produced;
  produce<<<1, n, 0, first>>>(d_data);  // <- note
  HIP_CHECK(hipEventRecord(produced, first));
  if (fixed) HIP_CHECK(hipStreamWaitEvent(second, produced, 0));
  consume<<<1, n, 0, second>>>(d_data, d_out);  // <- stream-race
  return device_holds(d_out, 3);
}
