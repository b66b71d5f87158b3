# hip_lessons_compile_for_cpu(TARGET SOURCE...): adds HIP sources to TARGET, and has all its C++
# compiled through hip-cpu-cc. Reads that program's path from HIP_LESSONS_CPU_CC, because a compiler
# launcher cannot be a generator expression before CMake 3.25.
function(hip_lessons_compile_for_cpu target)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX
                              OBJECT_DEPENDS "${HIP_LESSONS_CPU_CC}")
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${HIP_LESSONS_CPU_CC}"
                                         ${CMAKE_CXX_COMPILER_LAUNCHER})
  if(TARGET hip-cpu-cc)
    add_dependencies(${target} hip-cpu-cc)
  endif()
endfunction()
