# The headers of common/ need no library. These two only spare each lesson some seconds of
# compiling what all have in common and none has timed.
add_library(hip_lessons_drawing STATIC drawing.cpp)
target_include_directories(hip_lessons_drawing PUBLIC "${HIP_LESSONS_COMMON_DIR}")
target_compile_definitions(hip_lessons_drawing PUBLIC HIP_LESSONS_PREBUILT)
target_compile_options(hip_lessons_drawing PRIVATE -O1)

add_library(hip_lessons_frame STATIC)
set_target_properties(hip_lessons_frame PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(hip_lessons_frame PUBLIC hip_lessons_drawing hip_lessons::hip)
if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  target_compile_options(hip_lessons_frame PRIVATE -O1)
  hip_lessons_compile_for_cpu(hip_lessons_frame frame.hip)
else()
  hip_lessons_compile_for_gpu(hip_lessons_frame frame.hip)
endif()

# Not target_precompile_headers: its flags would also reach clang-tidy and editors, which cannot
# read g++'s format. g++ quietly reads the header itself wherever the .gch does not fit.
if(HIP_LESSONS_SELECTED STREQUAL "cpu" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(header "${CMAKE_CURRENT_BINARY_DIR}/standard.hpp")
  configure_file(standard.hpp "${header}" COPYONLY)
  add_library(hip_lessons_standard OBJECT standard.hpp)
  set_source_files_properties(standard.hpp PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-xc++-header")
  set_target_properties(hip_lessons_standard PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_custom_target(hip_lessons_precompiled
                    COMMAND "${CMAKE_COMMAND}" -E create_symlink
                            "$<TARGET_OBJECTS:hip_lessons_standard>" "${header}.gch" VERBATIM)
  add_dependencies(hip_lessons_precompiled hip_lessons_standard)
  set(HIP_LESSONS_PRECOMPILED "${header}" PARENT_SCOPE)
endif()
