// The callback needs the mutex that the host holds while it waits.
// Never run the faulty variant on a GPU: it hangs.
#include "../corpus.hpp"

void take_mutex(hipStream_t, hipError_t, void* mutex) {
  const std::lock_guard<std::mutex> lock(*static_cast<std::mutex*>(mutex));  // <- note
}

CORPUS_CASE {
  std::mutex mutex;
  Stream stream;
  std::unique_lock<std::mutex> lock(mutex);
  HIP_CHECK(hipStreamAddCallback(stream, take_mutex, &mutex, 0));  // <- note
  if (fixed) lock.unlock();
  HIP_CHECK(hipStreamSynchronize(stream));  // <- deadlock
  return true;
}
