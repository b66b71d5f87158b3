# The options need neither CuPy nor a GPU. The results need both, and are skipped otherwise.
hip_lessons_add_python_test(04_cupy_twin.options cupy_twin_test.py Options)
hip_lessons_add_python_test(04_cupy_twin.results cupy_twin_test.py Results)
set_tests_properties(04_cupy_twin.options 04_cupy_twin.results PROPERTIES LABELS 04_async_overlap)
