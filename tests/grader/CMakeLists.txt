# The grader exists on the CPU backend only. tools/grader registers the tests that run the
# solutions as ordinary programs, on every backend.
if(NOT HIP_LESSONS_SELECTED STREQUAL "cpu")
  return()
endif()

function(exercise_test name)
  hip_lessons_add_python_test(exercises.${name} ${ARGN})
  set_tests_properties(exercises.${name} PROPERTIES LABELS exercises)
endfunction()

exercise_test(course test_course.py WithoutMpi)
exercise_test(attempts test_attempts.py)
exercise_test(workspace test_workspace.py)
exercise_test(release test_release.py)
if(MPI_CXX_FOUND)
  exercise_test(mpi test_course.py WithMpi)
else()
  hip_lessons_skip_test(exercises.mpi "${HIP_LESSONS_MPI_PACKAGES}" exercises)
endif()
