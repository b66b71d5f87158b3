// The next round's upload overtakes this round's kernel. Ten rounds give one finding.
#include "../corpus.hpp"

__global__ void accumulate(const int* in, int* sum) {
  sum[threadIdx.x] += in[threadIdx.x];  // <- note
}

CORPUS_CASE {
  PinnedArray<int> h_in(10 * n);
  DeviceArray<int> d_in(n), d_sum(n);
  Stream copies, compute;
  Event uploaded, used;
  for (int i = 0; i < 10 * n; ++i) h_in[i] = i / n;
  HIP_CHECK(hipMemsetAsync(d_sum, 0, bytes, compute));
  for (int round = 0; round < 10; ++round) {
    if (fixed) HIP_CHECK(hipStreamWaitEvent(copies, used, 0));
    HIP_CHECK(hipMemcpyAsync(d_in, h_in + round * n, bytes, up, copies));  // <- stream-race
    HIP_CHECK(hipEventRecord(uploaded, copies));
    HIP_CHECK(hipStreamWaitEvent(compute, uploaded, 0));
    accumulate<<<1, n, 0, compute>>>(d_in, d_sum);  // <- note
    HIP_CHECK(hipEventRecord(used, compute));
  }
  return device_holds(d_sum, 45);
}
