// The one compilation of what timeline_drawing.hpp declares, for all programs of this build.
#include "timeline_inference.hpp"
#include "timeline_json.hpp"
#include "timeline_svg.hpp"
#include "timeline_text.hpp"
