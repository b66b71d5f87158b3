// Makes preprocessed HIP count its own work, for the modelled clock.
#pragma once

#include <string>
#include <string_view>

namespace hip_cpu {

// Writes the calls of hip/cpu/counting.h into each __global__ and __device__ function, and around
// the host's memcpy and sleeps. Every line stays where it was. It goes by the tokens alone, so in
// rare cases the result does not compile.
std::string add_counting(std::string_view source);

}  // namespace hip_cpu
