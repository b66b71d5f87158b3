// Runs and verifies the learner's hide_exchange.hip or our solution, whichever is on the include
// path.
#include <mpi.h>

#include <hide_exchange.hip>

#include "ring.hpp"

int main(int argc, char** argv) { return exercise::run_on_ring(argc, argv); }
