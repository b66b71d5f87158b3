// Kept only for programs written against release 1.0, which had a header of this name.
#pragma once

#define LESSON_ENTRY inline
