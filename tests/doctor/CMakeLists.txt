# The diagnoses are tested on staged machines, which are the same whatever the backend.
if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  hip_lessons_add_python_test(doctor.staged test_staged.py)
  hip_lessons_add_python_test(doctor.real test_real.py)
endif()
