// The wait belongs after the inner loop. Once for each repetition, it costs no overlap.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(4 * n);
  Stream streams[4];
  for (int repetition = 0; repetition < 3; ++repetition) {
    for (int i = 0; i < 4; ++i) {
      fill<<<1, n, 0, streams[i]>>>(d_data + i * n, 1);         // <- note
      if (!fixed) HIP_CHECK(hipStreamSynchronize(streams[i]));  // <- serialised-by-synchronize
    }
    HIP_CHECK(hipDeviceSynchronize());
  }
  return device_holds(d_data, 1, 4 * n);
}
