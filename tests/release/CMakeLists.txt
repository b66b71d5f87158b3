# What was written against release 1.0 must keep working. The test reads that release from git.
if(NOT HIP_LESSONS_SELECTED STREQUAL "cpu")
  return()
endif()
set(release b6c9fa3)

find_package(Git QUIET)
execute_process(COMMAND "${GIT_EXECUTABLE}" cat-file -e ${release} RESULT_VARIABLE status
                WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_QUIET ERROR_QUIET)
if(NOT status EQUAL 0)
  hip_lessons_skip_test(release "git, and clone the course with its history")
  return()
endif()
hip_lessons_add_python_test(release test_release.py)
set_property(TEST release APPEND PROPERTY ENVIRONMENT RELEASE=${release})
