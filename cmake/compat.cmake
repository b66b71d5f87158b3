# Kept only for release 1.0, whose manual named the CPU runtime by this path in the build folder.
if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  set(folder "${PROJECT_BINARY_DIR}/common/backends/cpu")
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK ../../../backends/cpu/libhip_lessons_cpu.a "${folder}/libhip_lessons_cpu.a" SYMBOLIC)
endif()
