// printf reads the text that the kernel may still be writing.
#include "../corpus.hpp"

__global__ void greet(char* text) {
  text[0] = '!';  // <- note
}

CORPUS_CASE {
  PinnedArray<char> text(2);  // <- note
  text[0] = '?';
  text[1] = '\0';
  greet<<<1, 1>>>(text);
  if (fixed) HIP_CHECK(hipDeviceSynchronize());
  std::printf("%*d%% %.1f %s\n", 3, 100, 0.5, text.get());  // <- host-read-before-wait
  HIP_CHECK(hipDeviceSynchronize());
  return text[0] == '!';
}
