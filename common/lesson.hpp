/// @file
/// Everything in `common/` that most lessons use, in one include.
#pragma once

#include "comparison.hpp"
#include "hip_utils.hpp"
#include "owners.hpp"
#include "run.hpp"
#include "verify.hpp"
