lesson_quick_args(06_pinned_memory --size 5000 --repeat 1)
lesson_test(06_pinned_memory one_element ARGS --size 4)
lesson_test(06_pinned_memory ragged ARGS --size 1000003)

lesson_quick_args(06_pinned_memory_staging --size 21k --piece 2k --threads 2 --repeat 1)
lesson_test(06_pinned_memory_staging one_element ARGS --size 4)
lesson_test(06_pinned_memory_staging ragged ARGS --size 1000003 --piece 10001 --threads 3)
lesson_test(06_pinned_memory_staging one_thread ARGS --size 1M --piece 64k --threads 1)
if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  lesson_test(06_pinned_memory_staging second_device ARGS --size 1M --piece 64k --device 1
              ENVIRONMENT HIP_LESSONS_CPU_DEVICES=2)
endif()
