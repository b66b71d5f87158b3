#include "timeline.hpp"

#include <stdexcept>

namespace hip_check {

void write_timeline(const Result&, const std::string&) {
  throw std::runtime_error("this build cannot draw timelines; --trace writes the data");
}

}  // namespace hip_check
