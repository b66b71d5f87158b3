lesson_quick_args(02_memory --size 5000 --repeat 1)
lesson_test(02_memory one_element ARGS --size 4)
lesson_test(02_memory one_full_block ARGS --size 1k)
lesson_test(02_memory ragged ARGS --size 1000003)

lesson_quick_args(02_memory_shared --size 20k --repeat 1)
lesson_test(02_memory_shared one_element ARGS --size 4)
lesson_test(02_memory_shared whole_tiles ARGS --size 64k)
lesson_test(02_memory_shared ragged ARGS --size 1000003 --repeat 1)

if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  hip_lessons_add_python_test(lessons.large_grids large_grid_test.py)
endif()
