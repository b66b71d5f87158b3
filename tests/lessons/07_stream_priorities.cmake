lesson_quick_args(07_stream_priorities --blocks 2 --steps 10 --repeat 1)
lesson_test(07_stream_priorities one_block ARGS --blocks 1 --steps 1 --repeat 1)
lesson_test(07_stream_priorities odd ARGS --blocks 37 --steps 13 --repeat 2)
if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  lesson_test(07_stream_priorities_current_stream second_device ARGS --device 1
              ENVIRONMENT HIP_LESSONS_CPU_DEVICES=2)
endif()
