# The HIP runtime on host threads (hip_lessons::cpu), and hip-cpu-cc, which compiles HIP for it.

option(HIP_LESSONS_CPU_BOOST "Use Boost.Context, if it is installed, for fast barriers" ON)

find_package(Threads REQUIRED)
set(context_library "")
if(HIP_LESSONS_CPU_BOOST)
  # The static library comes first, so that programs also run where Boost is not installed.
  find_library(HIP_LESSONS_BOOST_CONTEXT NAMES libboost_context.a boost_context)
  find_path(HIP_LESSONS_BOOST_INCLUDE boost/context/detail/fcontext.hpp)
  if(HIP_LESSONS_BOOST_CONTEXT AND HIP_LESSONS_BOOST_INCLUDE)
    set(context_library "${HIP_LESSONS_BOOST_CONTEXT}")
  else()
    message(STATUS "Barriers in kernels will be slow: install libboost-context-dev")
  endif()
endif()
# What a program must link besides hip_lessons_cpu and threads; may be empty.
set(HIP_LESSONS_CPU_CONTEXT_LIBRARY "${context_library}" CACHE INTERNAL "")

add_library(hip_lessons_cpu STATIC
  src/block.cpp src/call.cpp src/copy.cpp src/device.cpp src/fault.cpp src/graph.cpp src/launch.cpp
  src/memory.cpp src/order.cpp src/scheduler.cpp src/settings.cpp src/stream.cpp)
add_library(hip_lessons::cpu ALIAS hip_lessons_cpu)
target_include_directories(hip_lessons_cpu PUBLIC
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(hip_lessons_cpu PUBLIC cxx_std_17)
target_link_libraries(hip_lessons_cpu PUBLIC ${context_library} ${CMAKE_THREAD_LIBS_INIT})
if(context_library)
  target_compile_definitions(hip_lessons_cpu PRIVATE HIP_CPU_BOOST_CONTEXT)
  target_include_directories(hip_lessons_cpu SYSTEM PRIVATE "${HIP_LESSONS_BOOST_INCLUDE}")
endif()

add_library(hip_lessons_rewriter STATIC rewriter/compile.cpp rewriter/rewriter.cpp
                                        rewriter/tokens.cpp)
target_include_directories(hip_lessons_rewriter PUBLIC
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/rewriter>")
target_compile_features(hip_lessons_rewriter PUBLIC cxx_std_17)

add_executable(hip-cpu-cc rewriter/main.cpp)
target_link_libraries(hip-cpu-cc PRIVATE hip_lessons_rewriter)
# The generator expression keeps multi-configuration generators from adding a folder to the path.
set_target_properties(hip-cpu-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
set(HIP_LESSONS_CPU_CC "${PROJECT_BINARY_DIR}/bin/hip-cpu-cc" CACHE INTERNAL "")
include(compile.cmake)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/checker/CMakeLists.txt")
  add_subdirectory(checker)
endif()
