// The grid covers half the array. The download is no mistake yet, but using the other half is.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<int> d_data(n);  // <- note
  fill<<<fixed ? 2 : 1, n / 2>>>(d_data, 0);
  const std::vector<int> h_data = fetch(d_data);
  const int first = h_data[0];
  return first == h_data[n - 1];  // <- unwritten-read
}
