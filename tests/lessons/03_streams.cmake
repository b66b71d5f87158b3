lesson_quick_args(03_streams --size 1000 --steps 10 --repeat 1)
lesson_test(03_streams one_element ARGS --size 4 --steps 1)
lesson_test(03_streams ragged ARGS --size 100003 --steps 1001)

lesson_quick_args(03_streams_waiting --steps 10 --repeat 1)
lesson_test(03_streams_waiting one_step ARGS --steps 1)
