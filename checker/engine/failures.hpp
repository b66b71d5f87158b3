// Logs the HIP calls that fail, and what the calling thread then does about it.
#pragma once

#include <hip/cpu/observer.h>

#include "records.hpp"

namespace hip_check {

// What the runtime said of the call in progress, which is about to fail.
void explain_failure(const FailureRecord& explanation);

// At the end of every call.
void pass_status(hipError_t status);

}  // namespace hip_check
