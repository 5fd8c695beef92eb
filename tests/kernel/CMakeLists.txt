spoke_device_test(kernel_index_space LABEL kernel SOURCES index_space.cpp loops.cpp)
spoke_device_test(kernel_groups LABEL kernel SOURCES work_group.cpp sub_group.cpp atomics.cpp)
spoke_device_test(kernel_numbers LABEL kernel SOURCES vec.cpp math.cpp builtins.cpp)

# PoCL's compiler would take exponential time over these.
add_executable(test_many_barriers many_barriers.cpp)
target_link_libraries(test_many_barriers PRIVATE spoke_test_main)
add_sycl_to_target(TARGET test_many_barriers)
foreach(setup intel/spirv intel/source)
  spoke_test_on(many_barriers ${setup} LABEL kernel COMMAND $<TARGET_FILE:test_many_barriers>)
endforeach()

# Many GPUs lack double or half, so the built-in functions must not bring either into a float or integer kernel.
add_test(NAME kernel_builtins_need_no_features
  COMMAND spoke_cli inspect $<FILTER:$<TARGET_OBJECTS:test_kernel_numbers>,INCLUDE,/builtins\\.cpp>)
set_tests_properties(kernel_builtins_need_no_features PROPERTIES
  LABELS kernel PASS_REGULAR_EXPRESSION "features +none" FAIL_REGULAR_EXPRESSION "fp64|fp16")
