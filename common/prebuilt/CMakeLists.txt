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
