// Joining a thread waits for its calls, not for the work that they queued.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);
  Stream theirs, mine;
  std::thread helper([&] {
    fill<<<1, n, 0, theirs>>>(d_data, 1);  // <- note
    if (fixed) HIP_CHECK(hipStreamSynchronize(theirs));
  });
  helper.join();
  add<<<1, n, 0, mine>>>(d_data, 1);  // <- stream-race
  return device_holds(d_data, 2);
}
