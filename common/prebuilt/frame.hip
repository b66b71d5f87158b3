// The one compilation of Run, Comparison and the timeline's recorder, for all lessons of a build.
// The recorder makes HIP's own calls, so it comes before the others wrap them.
#include "timeline_recorder.hpp"

#include "comparison_impl.hpp"
#include "run_impl.hpp"
