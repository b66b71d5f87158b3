add_subdirectory(grader)
add_subdirectory(dev)
