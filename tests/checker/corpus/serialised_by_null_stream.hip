// One launch names no stream, and so goes to the default (null) stream.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(4 * n);
  Stream streams[4];
  for (int i = 0; i < 4; ++i) {
    hipStream_t stream = fixed ? streams[i].get() : nullptr;
    fill<<<1, n, 0, streams[i]>>>(d_data + i * n, 1);  // <- note
    add<<<1, n, 0, stream>>>(d_data + i * n, 1);       // <- serialised-by-null-stream
  }
  return device_holds(d_data, 2, 4 * n);
}
