// A callback reads what its stream downloaded, and its flag then stands for a wait.
#include "../corpus.hpp"

struct Job {
  const int* data;
  std::atomic<int> verdict{0};
};

void judge(hipStream_t, hipError_t, void* data) {
  Job& job = *static_cast<Job*>(data);
  job.verdict = all_are(job.data, 4) ? 1 : 2;
}

CORPUS_CASE {
  PinnedArray<int> h_data(n);
  DeviceArray<int> d_data(n);
  Stream stream;
  Job job{h_data};
  fill<<<1, n, 0, stream>>>(d_data, 4);
  HIP_CHECK(hipMemcpyAsync(h_data, d_data, bytes, down, stream));
  HIP_CHECK(hipStreamAddCallback(stream, judge, &job, 0));
  const lesson::Deadline deadline(10000);
  while (job.verdict == 0 && !deadline.passed()) std::this_thread::yield();
  h_data[0] = 0;
  HIP_CHECK(hipStreamSynchronize(stream));
  return job.verdict == 1;
}
