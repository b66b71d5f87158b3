// Two streams write alternate bytes of one buffer, and both read one table.
#include "../corpus.hpp"

__global__ void every_other(char* data, const int* table, int parity) {
  for (unsigned i = 2 * threadIdx.x + parity; i < bytes; i += 2 * blockDim.x) data[i] = table[0];
}

CORPUS_CASE {
  DeviceArray<int> d_data(n), d_table(1);
  Stream streams[2];
  char* start = reinterpret_cast<char*>(d_data.get());
  fill<<<1, 1>>>(d_table, 1);
  for (int i = 0; i < 2; ++i) every_other<<<1, 64, 0, streams[i]>>>(start, d_table, i);
  return device_holds(d_data, 0x01010101);
}
