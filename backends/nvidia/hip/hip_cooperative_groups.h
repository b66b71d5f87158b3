// CUDA's cooperative groups have the same names as HIP's.
#pragma once

#include <cooperative_groups.h>

#include "hip_runtime.h"
