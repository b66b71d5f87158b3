// Nothing writes or uses a pixel's fourth byte, though whole pixels are copied.
#include "../corpus.hpp"

__global__ void paint(uchar4* pixels) {
  pixels[threadIdx.x].x = 1;
  pixels[threadIdx.x].y = 2;
  pixels[threadIdx.x].z = 3;
}
__global__ void brightness(const uchar4* pixels, int* out) {
  const uchar4 pixel = pixels[threadIdx.x];
  out[threadIdx.x] = pixel.x + pixel.y + pixel.z;
}

CORPUS_CASE {
  DeviceArray<uchar4> d_pixels(n);
  DeviceArray<int> d_out(n);
  paint<<<1, n>>>(d_pixels);
  brightness<<<1, n>>>(d_pixels, d_out);
  return device_holds(d_out, 6);
}
