// Runs and verifies stale_halo.hip. The include path selects whose: the learner's, or the solution.
#include <mpi.h>

#include <stale_halo.hip>

#include "ring.hpp"

int main(int argc, char** argv) { return exercise::run_on_ring(argc, argv); }
