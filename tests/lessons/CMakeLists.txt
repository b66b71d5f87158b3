# The lessons verify their own results; these tests choose what to run them with.
# Every program runs once with its defaults. NN_name.cmake adds that lesson's other cases.

# lesson_test(PROGRAM CASE [RANKS N] [ARGS ...] [ENVIRONMENT ...])
function(lesson_test program case)
  if(TARGET ${program})
    get_target_property(lesson ${program} LESSON)
    hip_lessons_add_test(${program}.${case} ${program} LABELS ${lesson} ${ARGN})
  endif()
endfunction()

# lesson_quick_args(PROGRAM ARG...): arguments that take every path through the program in a
# moment. `make check` and the tests that run a lesson many times read them from quick_args.txt,
# whose lines are "PROGRAM SOURCE ARG...", with SOURCE relative to the repository.
function(lesson_quick_args program)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES LESSON_QUICK_ARGS "${ARGN}")
  endif()
endfunction()

file(GLOB cases CONFIGURE_DEPENDS "[0-9][0-9]_*.cmake")
foreach(file IN LISTS cases)
  include("${file}")
endforeach()

get_property(programs GLOBAL PROPERTY HIP_LESSONS_PROGRAMS)
set(lines "")
foreach(program IN LISTS programs)
  get_target_property(uses_mpi ${program} LESSON_USES_MPI)
  if(uses_mpi)
    lesson_test(${program} default RANKS 2)
  else()
    lesson_test(${program} default)
  endif()
  get_target_property(source ${program} LESSON_SOURCE)
  get_property(arguments TARGET ${program} PROPERTY LESSON_QUICK_ARGS)
  file(RELATIVE_PATH source "${PROJECT_SOURCE_DIR}" "${source}")
  string(JOIN " " line ${program} "${source}" ${arguments})
  string(APPEND lines "${line}\n")
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/quick_args.txt" "${lines}")
