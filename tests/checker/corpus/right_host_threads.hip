// A worker waits for the download, and tells the main thread in four ways in turn.
#include "../corpus.hpp"

CORPUS_CASE {
  PinnedArray<int> h_data(4 * n);
  DeviceArray<int> d_data(n);
  Stream stream;
  std::mutex mutex;
  std::condition_variable changed;
  bool told = false;
  std::atomic<bool> raised{false};
  std::promise<void> promise;
  std::future<void> future = promise.get_future();
  const auto download = [&](int part) {
    fill<<<1, n, 0, stream>>>(d_data, part);
    HIP_CHECK(hipMemcpyAsync(h_data + part * n, d_data, bytes, down, stream));
    HIP_CHECK(hipStreamSynchronize(stream));
  };
  std::thread worker([&] {
    download(0);
    {
      const std::lock_guard<std::mutex> lock(mutex);
      told = true;
    }
    changed.notify_one();
    download(1);
    raised = true;
    download(2);
    promise.set_value();
    download(3);
  });
  std::unique_lock<std::mutex> lock(mutex);
  changed.wait(lock, [&] { return told; });
  bool right = all_are(h_data, 0);
  while (!raised) std::this_thread::yield();
  right &= all_are(h_data + n, 1);
  future.get();
  right &= all_are(h_data + 2 * n, 2);
  worker.join();
  return right && all_are(h_data + 3 * n, 3);
}
