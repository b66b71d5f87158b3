// Runs and verifies hide_exchange.hip. The include path selects whose: the learner's, or the
// solution.
#include <mpi.h>

#include <hide_exchange.hip>

#include "ring.hpp"

int main(int argc, char** argv) { return exercise::run_on_ring(argc, argv); }
