// The kinds of shuffle, which kernels and observers both name.
#pragma once

namespace hip_cpu {

enum class Shuffle { index, up, down, butterfly };

}  // namespace hip_cpu
