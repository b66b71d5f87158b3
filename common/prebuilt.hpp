/// @file
/// The headers of `common/` are enough by themselves. But the course's own build compiles their
/// larger functions just once, and defines HIP_LESSONS_PREBUILT to leave them out of each lesson.
#pragma once

#ifdef HIP_LESSONS_PREBUILT
#define LESSON_ENTRY
#else
/// Marks the definition of such a function: it is inline, unless it goes into the library.
#define LESSON_ENTRY inline
#endif
