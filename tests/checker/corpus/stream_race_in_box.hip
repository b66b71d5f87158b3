// Two streams fill a cube of 4 x 4 x 4 bytes. Their boxes interleave, and may share no row.
#include "../corpus.hpp"

CORPUS_CASE {
  DeviceArray<char> d_cube(64);  // <- note
  PinnedArray<char> h_cube(64);
  std::memset(h_cube.get(), 5, 64);
  Stream a, b;
  hipMemcpy3DParms copy{};
  copy.srcPtr = make_hipPitchedPtr(h_cube.get(), 4, 4, 4);
  copy.dstPtr = make_hipPitchedPtr(d_cube.get(), 4, 4, 4);
  copy.kind = up;
  copy.extent = make_hipExtent(4, fixed ? 2 : 3, 4);
  HIP_CHECK(hipMemcpy3DAsync(&copy, a));  // <- note
  copy.extent.height = copy.dstPos.y = 2;
  HIP_CHECK(hipMemcpy3DAsync(&copy, b));  // <- stream-race
  return device_holds(reinterpret_cast<int*>(d_cube.get()), 0x05050505, 16);
}
