lesson_quick_args(05_events --size 5000 --iterations 3 --repeat 1)
lesson_test(05_events one_element ARGS --size 8 --iterations 1)
lesson_test(05_events ragged ARGS --size 1000003 --iterations 3)
lesson_test(05_events many_iterations ARGS --size 4k --iterations 501 --repeat 1)
