cmake_minimum_required(VERSION 3.21)
project(hip_lessons VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "A course in HIP streams, events and memory")

option(HIP_LESSONS_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # BACKEND and ARCH are the names that the Makefile takes.
  foreach(setting BACKEND ARCH)
    if(DEFINED ${setting})
      set(HIP_LESSONS_${setting} "${${setting}}" CACHE STRING "" FORCE)
      unset(${setting} CACHE)
    endif()
  endforeach()
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 8)
    message(FATAL_ERROR "g++ ${CMAKE_CXX_COMPILER_VERSION} lacks parts of C++17. Set CXX to g++ 8 or "
                        "later, and run 'make clean'.")
  endif()
  # Without this, std::filesystem may still link, with a later libstdc++'s, and then crashes.
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lstdc++fs")
endif()

set(HIP_LESSONS_WARNINGS -Wall -Wextra)
if(HIP_LESSONS_WERROR)
  list(APPEND HIP_LESSONS_WARNINGS -Werror)
endif()
add_compile_options(${HIP_LESSONS_WARNINGS})

set(HIP_LESSONS_COMMON_DIR "${PROJECT_SOURCE_DIR}/common")
set(HIP_LESSONS_BACKENDS_DIR "${PROJECT_SOURCE_DIR}/backends")
include(cmake/backend.cmake)
add_subdirectory(tools/support)
if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  add_subdirectory(backends/cpu)
endif()

# A project that fetched this one wants the backend and hip_lessons_add_executable alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  return()
endif()

enable_testing()
include(cmake/testing.cmake)
include(cmake/lessons.cmake)
include(cmake/compat.cmake)

add_subdirectory(checker)
add_subdirectory(tools)
add_subdirectory(cmake/package)
add_subdirectory(tests)
