# Tests of the CPU backend itself. What HIP promises on every backend is in tests/conformance.
if(NOT HIP_LESSONS_SELECTED STREQUAL "cpu")
  return()
endif()

hip_lessons_add_executable(cpu_speed cpu_speed.hip)
set_target_properties(cpu_speed PROPERTIES EXCLUDE_FROM_ALL ON)
