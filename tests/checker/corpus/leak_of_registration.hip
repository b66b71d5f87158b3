// The vector goes, and its pages stay pinned.
#include "../corpus.hpp"

CORPUS_CASE {
  std::vector<int> h_data(n);
  HIP_CHECK(hipHostRegister(h_data.data(), bytes, hipHostRegisterDefault));  // <- leak
  if (fixed) HIP_CHECK(hipHostUnregister(h_data.data()));
  return true;
}
