lesson_quick_args(10_halo_exchange --size 8k --columns 100 --steps 3 --repeat 1)
# 23 rows divide evenly among no number of ranks but one, and 301 columns leave a ragged block.
foreach(ranks 1 2 3 4)
  lesson_test(10_halo_exchange uneven_${ranks} RANKS ${ranks}
              ARGS --size 27692 --columns 301 --steps 7 --repeat 1)
endforeach()
# Slabs of one row and of two have no interior.
lesson_test(10_halo_exchange thin_slabs RANKS 3 ARGS --size 1280 --columns 64 --steps 4 --repeat 1)
lesson_test(10_halo_exchange one_cell RANKS 1 ARGS --size 1 --columns 1 --steps 1 --repeat 1)
if(TARGET 10_halo_exchange AND HIP_LESSONS_SELECTED STREQUAL "cpu")
  hip_lessons_add_python_test(10_halo_exchange.ranks ranks_test.py)
  set_tests_properties(10_halo_exchange.ranks PROPERTIES LABELS 10_halo_exchange)
endif()
