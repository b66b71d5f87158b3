// Every case in one translation unit, which is the cheapest to build once for each sanitizer.
#include "../conformance/host_api.hip"
#include "../conformance/kernels.hip"
#include "../conformance/launches.hip"
#include "cases.hip"
