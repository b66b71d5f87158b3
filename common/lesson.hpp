/// @file
/// What a lesson's `main.hip` includes: HIP_CHECK and timers, options, tables and verification.
/// It changes no HIP call.
#pragma once

#include "comparison.hpp"
#include "hip_utils.hpp"
#include "owners.hpp"
#include "run.hpp"
#include "verify.hpp"
