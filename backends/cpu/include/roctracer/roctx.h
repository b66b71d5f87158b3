// Where later releases of ROCm keep this header.
#pragma once

#include "../roctx.h"
