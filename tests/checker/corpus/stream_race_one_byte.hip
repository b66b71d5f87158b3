// Two memsets share a single byte.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);  // <- note
  char* start = reinterpret_cast<char*>(d_data.get());
  Stream first, second;
  HIP_CHECK(hipMemsetAsync(start, 0, fixed ? 501 : 502, first));   // <- note
  HIP_CHECK(hipMemsetAsync(start + 501, 0, bytes - 501, second));  // <- stream-race
  return device_holds(d_data, 0);
}
