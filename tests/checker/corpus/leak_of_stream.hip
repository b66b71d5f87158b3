// A stream and an event are made in each round, and never destroyed.
#include "../corpus.hpp"

CORPUS_CASE {
  for (int i = 0; i < 3; ++i) {
    hipStream_t stream = nullptr;
    hipEvent_t event = nullptr;
    HIP_CHECK(hipStreamCreate(&stream));  // <- leak
    HIP_CHECK(hipEventCreate(&event));    // <- leak
    if (!fixed) continue;
    HIP_CHECK(hipEventDestroy(event));
    HIP_CHECK(hipStreamDestroy(stream));
  }
  return true;
}
