if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  lesson_test(01_device_query three_devices ARGS --device 2 ENVIRONMENT HIP_LESSONS_CPU_DEVICES=3)
  lesson_test(01_device_query wavefront_32 ENVIRONMENT HIP_LESSONS_CPU_WAVEFRONT=32)
  lesson_test(01_device_query_errors second_device ARGS --device 1
              ENVIRONMENT HIP_LESSONS_CPU_DEVICES=2)
endif()
