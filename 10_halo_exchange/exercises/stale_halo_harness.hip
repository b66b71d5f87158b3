// Runs and verifies the learner's stale_halo.hip or our solution, whichever is on the include path.
#include <mpi.h>

#include <stale_halo.hip>

#include "ring.hpp"

int main(int argc, char** argv) { return exercise::run_on_ring(argc, argv); }
