// An event of device 0 is recorded in a stream of device 1.
// Devices: 2
#include "../corpus.hpp"

CORPUS_CASE {
  Event of_first;  // <- note
  const OnLastDevice last;
  Event of_last;
  Stream stream;                                             // <- note
  (void)hipEventRecord(fixed ? of_last : of_first, stream);  // <- failed-call
  return hipStreamSynchronize(stream) == hipSuccess;
}
