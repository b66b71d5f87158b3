// Cases that go wrong in each way, for the test of the runner itself.
#include <unistd.h>

#include <cstdlib>

#include "suite.hpp"

CASE(fails) { EXPECT(suite::cases().empty()); }
CASE(hangs) { pause(); }
CASE(crashes) { std::abort(); }
CASE(leaves_an_error) { EXPECT(hipSetDevice(-1) != hipSuccess); }
CASE(does_not_apply) { suite::only_if(false); }
CASE(passes) { OK(hipSetDevice(0)); }
