if(NOT HIP_LESSONS_SELECTED STREQUAL "cpu")
  return()
endif()

add_subdirectory(engine)

file(RELATIVE_PATH common_path "${PROJECT_BINARY_DIR}" "${HIP_LESSONS_COMMON_DIR}")
foreach(pair "engine;hip_check_engine" "runtime;hip_lessons_cpu")
  list(GET pair 0 name)
  list(GET pair 1 target)
  get_target_property(folder ${target} BINARY_DIR)
  file(RELATIVE_PATH ${name}_path "${PROJECT_BINARY_DIR}" "${folder}/lib${target}.a")
endforeach()
file(READ "${HIP_LESSONS_LAUNCH}" launch_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${HIP_LESSONS_LAUNCH}")
configure_file(analysis/configured.hpp.in configured.hpp @ONLY)

add_library(hip_check_driver STATIC
  analysis/analysis.cpp analysis/build.cpp analysis/call_mistakes.cpp analysis/kernel_mistakes.cpp analysis/kinds.cpp analysis/log_reader.cpp
  analysis/memory_mistakes.cpp analysis/process.cpp analysis/races.cpp analysis/result.cpp analysis/run.cpp analysis/serialisation.cpp analysis/symbols.cpp
  analysis/trace.cpp)
target_include_directories(hip_check_driver PUBLIC . PRIVATE "${HIP_LESSONS_COMMON_DIR}"
                                                              "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(hip_check_driver PRIVATE hip_lessons_rewriter)
add_dependencies(hip_check_driver hip_check_engine hip_lessons_cpu)

add_executable(hip-check cli/main.cpp cli/command_line.cpp cli/timeline.cpp)
target_include_directories(hip-check PRIVATE analysis "${HIP_LESSONS_COMMON_DIR}"
                                             "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(hip-check PRIVATE hip_check_driver)

# A learner waits for this build, and little of a check's time is spent here.
foreach(target hip_check_driver hip-check)
  target_compile_options(${target} PRIVATE -Og)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()

# Never built. A unity build leaves its sources out of compile_commands.json, where editors and
# clang-tidy look for their flags.
add_library(hip_check_sources OBJECT EXCLUDE_FROM_ALL)
foreach(target hip_check_engine hip_check_driver hip-check)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(TRANSFORM sources PREPEND "${folder}/")
  target_sources(hip_check_sources PRIVATE ${sources})
  target_include_directories(hip_check_sources PRIVATE
                             "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
endforeach()
