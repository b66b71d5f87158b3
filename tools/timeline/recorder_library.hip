// The one compilation of the recorder, for all programs of this build.
#include "timeline_recorder.hpp"
