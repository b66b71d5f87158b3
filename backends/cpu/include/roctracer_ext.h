// Switches a profiler's recording on and off. None is ever attached to the CPU backend.
#pragma once

inline void roctracer_start() {}
inline void roctracer_stop() {}
