# The HIP runtime on host threads (hip_lessons::cpu), and hip-cpu-cc, which compiles HIP for it.

set(HIP_LESSONS_CPU_FIBERS auto CACHE STRING "How barriers switch: auto, x86, boost or ucontext")

find_package(Threads REQUIRED)
# The static library comes first, so that programs also run where Boost is not installed.
find_library(HIP_LESSONS_BOOST_CONTEXT NAMES libboost_context.a boost_context)
find_path(HIP_LESSONS_BOOST_INCLUDE boost/context/detail/fcontext.hpp)

set(possible_fibers ucontext)
if(HIP_LESSONS_BOOST_CONTEXT AND HIP_LESSONS_BOOST_INCLUDE)
  list(PREPEND possible_fibers boost)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64"
   AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  list(PREPEND possible_fibers x86)
endif()
set(fibers "${HIP_LESSONS_CPU_FIBERS}")
if(fibers STREQUAL "auto")
  list(GET possible_fibers 0 fibers)
  if(fibers STREQUAL "ucontext")
    message(STATUS "Barriers in kernels will be slow: install libboost-context-dev")
  endif()
elseif(NOT fibers IN_LIST possible_fibers)
  message(FATAL_ERROR "HIP_LESSONS_CPU_FIBERS=${fibers} is not possible here; these are: "
                      "${possible_fibers}. boost needs libboost-context-dev.")
endif()
set(context_library "")
if(fibers STREQUAL "boost")
  set(context_library "${HIP_LESSONS_BOOST_CONTEXT}")
endif()
# What a program must link besides hip_lessons_cpu and threads; may be empty.
set(HIP_LESSONS_CPU_CONTEXT_LIBRARY "${context_library}" CACHE INTERNAL "")

# The model's profiles go into the library, so that a program needs no file beside it.
file(GLOB profiles CONFIGURE_DEPENDS model/profiles/*.profile)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})
set(shipped "")
foreach(profile IN LISTS profiles)
  get_filename_component(name "${profile}" NAME_WE)
  file(READ "${profile}" text)
  string(APPEND shipped "{\"${name}\", R\"profile(${text})profile\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_profiles.inc CONTENT "@shipped@" @ONLY)

add_library(hip_lessons_cpu STATIC
  runtime/block.cpp runtime/call.cpp runtime/copy.cpp runtime/device.cpp runtime/fault.cpp
  runtime/graph.cpp runtime/launch.cpp runtime/memory.cpp runtime/order.cpp runtime/sampling.cpp
  runtime/scheduler.cpp runtime/settings.cpp runtime/stream.cpp runtime/variables.cpp
  model/clock.cpp model/counting.cpp model/gpus.cpp model/kernel_cost.cpp model/model.cpp
  model/profile.cpp model/sample.cpp model/threads.cpp)
target_include_directories(hip_lessons_cpu PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
add_library(hip_lessons::cpu ALIAS hip_lessons_cpu)
target_include_directories(hip_lessons_cpu PUBLIC
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(hip_lessons_cpu PUBLIC cxx_std_17)
target_link_libraries(hip_lessons_cpu PUBLIC ${context_library} ${CMAKE_THREAD_LIBS_INIT})
string(TOUPPER "HIP_CPU_${fibers}_CONTEXT" fiber_macro)
target_compile_definitions(hip_lessons_cpu PRIVATE ${fiber_macro})
if(fibers STREQUAL "boost")
  target_include_directories(hip_lessons_cpu SYSTEM PRIVATE "${HIP_LESSONS_BOOST_INCLUDE}")
endif()

add_library(hip_lessons_rewriter STATIC
  compiler/block_locals.cpp compiler/compile.cpp compiler/counting.cpp compiler/device_variables.cpp
  compiler/dropped_statuses.cpp compiler/rewriter.cpp compiler/syntax.cpp compiler/tokens.cpp)
target_include_directories(hip_lessons_rewriter PUBLIC
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/compiler>")
target_link_libraries(hip_lessons_rewriter PUBLIC hip_lessons_support)

add_executable(hip-cpu-cc compiler/main.cpp)
target_link_libraries(hip-cpu-cc PRIVATE hip_lessons_rewriter)
# The generator expression keeps multi-configuration generators from adding a folder to the path.
set_target_properties(hip-cpu-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
set(HIP_LESSONS_CPU_CC "${PROJECT_BINARY_DIR}/bin/hip-cpu-cc" CACHE INTERNAL "")
