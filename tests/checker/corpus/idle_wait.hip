// A wait for an event that nothing records, with no race to follow.
#include "../corpus.hpp"

CORPUS_CASE {
  Stream stream;
  Event never;
  if (fixed) HIP_CHECK(hipEventRecord(never, stream));
  HIP_CHECK(hipEventSynchronize(never));  // <- idle-wait
  return true;
}
