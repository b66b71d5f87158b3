// With a modelled clock, logs each operation's modelled times as the program ends.
#pragma once

#include <hip/cpu/observer.h>

#include "log_format.hpp"

namespace hip_check {

// Under the runtime's lock, and for the first one before finish_operations() is registered.
void keep_for_modelled_times(OperationId logged, hip_cpu::Id operation);

}  // namespace hip_check
