// Where later releases of ROCm keep this header.
#pragma once

#include "../roctracer_ext.h"
