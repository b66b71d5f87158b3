# The engine, which hip-check links into every program that it checks.
add_library(hip_check_engine STATIC EXCLUDE_FROM_ALL
  accesses.cpp buffers.cpp compiler_hooks.cpp history.cpp kernel_watch.cpp library_hooks.cpp
  locals.cpp log.cpp mpi_requests.cpp observer.cpp order.cpp shadow.cpp stacks.cpp thread_hooks.cpp
  thread_races.cpp watchdog.cpp)
target_include_directories(hip_check_engine PRIVATE "${HIP_LESSONS_BACKENDS_DIR}/cpu/include")
# It is linked into executables only, runs on every access whatever the build type, and supplies
# the sanitizers' hooks itself.
target_compile_options(hip_check_engine PRIVATE -O2 -fPIE -ftls-model=initial-exec -fno-sanitize=all)
# It wraps std::thread's start-up state, which libstdc++ keeps private from release 13.
target_compile_options(hip_check_engine PRIVATE -fno-access-control)
# As one unit it builds in a third of the time, and the hooks can inline what they call.
set_target_properties(hip_check_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
