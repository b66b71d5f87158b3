// The standard headers that the lessons use on the CPU backend. Precompiled, they save each lesson
// a quarter of its time to build. Nothing that hip-cpu-cc must rewrite may be included here.
#include <math.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
