lesson_quick_args(08_signals --trips 5 --repeat 1)
lesson_quick_args(08_signals_hostcall --calls 5 --patience 10)
lesson_quick_args(08_signals_watchdog --limit 30)
lesson_test(08_signals one_trip ARGS --trips 1 --repeat 1)
lesson_test(08_signals_hostcall one_call ARGS --calls 1 --patience 1)
# So short a limit can raise false alarms, which must lose no job.
lesson_test(08_signals_watchdog impatient ARGS --limit 1)
hip_lessons_add_python_test(soak soak_test.py)
