// The ends of the rows are never written, and never read.
#include "../corpus.hpp"

CORPUS_CASE {
  constexpr size_t width = 100 * sizeof(int);
  DeviceArray<int> d_image(4 * n);
  std::vector<int> h_image(400);
  for (int row = 0; row < 4; ++row) fill<<<1, 100>>>(d_image + row * n, 3);
  HIP_CHECK(hipMemcpy2D(h_image.data(), width, d_image, bytes, width, 4, down));
  return all_are(h_image.data(), 3, 400) && fetch(d_image, 4 * n)[3 * n] == 3;
}
