# Makes a program of every NN_name/*.hip: NN_name from main.hip, NN_name_OTHER from OTHER.hip.
#
# Targets: each program; lesson_NN_name for a folder's programs; lessons for all.
# The global property HIP_LESSONS_PROGRAMS lists the programs in course order. Each has the
# properties LESSON (its folder), LESSON_SOURCE and LESSON_USES_MPI.
# programs.txt in the build folder lists them for tools/run-course: "LESSON PROGRAM KIND", where
# KIND is plain, minimal (it takes no options), mpi, or needs-mpi for one that could not be built.

set(HIP_LESSONS_MPI_PACKAGES "libopenmpi-dev and openmpi-bin")

function(hip_lessons_add_lesson lesson manifest)
  add_custom_target(lesson_${lesson})
  add_dependencies(lessons lesson_${lesson})
  set(main "${PROJECT_SOURCE_DIR}/${lesson}/main.hip")
  file(GLOB minimal CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${lesson}/minimal.hip")
  file(GLOB further CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${lesson}/*.hip")
  list(REMOVE_ITEM further "${main}" "${minimal}")
  set(lines "${${manifest}}")
  foreach(source IN LISTS minimal main further)
    get_filename_component(stem "${source}" NAME_WE)
    string(REGEX REPLACE "_main$" "" program "${lesson}_${stem}")
    file(STRINGS "${source}" uses_mpi REGEX "^#include <mpi\\.h>")
    if(uses_mpi AND NOT MPI_CXX_FOUND)
      hip_lessons_skip_test(${program} "${HIP_LESSONS_MPI_PACKAGES}" ${lesson})
      add_custom_target(${program}_skipped COMMAND "${CMAKE_COMMAND}" -E echo
                        "Skipped ${program}: install ${HIP_LESSONS_MPI_PACKAGES}" VERBATIM)
      add_dependencies(lesson_${lesson} ${program}_skipped)
      string(APPEND lines "${lesson} ${program} needs-mpi\n")
      continue()
    endif()
    hip_lessons_add_executable(${program} "${source}")
    if(HIP_LESSONS_SELECTED STREQUAL "cpu")
      # A lesson mostly copies and waits, so -O3 would double its build time and gain little.
      target_compile_options(${program} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
    add_dependencies(lesson_${lesson} ${program})
    set_target_properties(${program} PROPERTIES LESSON ${lesson} LESSON_SOURCE "${source}"
                                                LESSON_USES_MPI OFF)
    set_property(GLOBAL APPEND PROPERTY HIP_LESSONS_PROGRAMS ${program})
    set(kind plain)
    if(stem STREQUAL "minimal")
      set(kind minimal)
    elseif(uses_mpi)
      set(kind mpi)
      set_target_properties(${program} PROPERTIES LESSON_USES_MPI ON)
      target_link_libraries(${program} PRIVATE MPI::MPI_CXX)
    endif()
    string(APPEND lines "${lesson} ${program} ${kind}\n")
  endforeach()
  set(${manifest} "${lines}" PARENT_SCOPE)
endfunction()

add_custom_target(lessons)
file(GLOB mains CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "[0-9][0-9]_*/main.hip")
set(program_lines "")
foreach(main IN LISTS mains)
  get_filename_component(lesson "${main}" DIRECTORY)
  hip_lessons_add_lesson(${lesson} program_lines)
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/programs.txt" "${program_lines}")
