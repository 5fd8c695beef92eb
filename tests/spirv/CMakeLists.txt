add_library(spirv_test_support OBJECT shorthand.cpp)
target_link_libraries(spirv_test_support PUBLIC spoke_spirv)

spoke_host_test(spirv LABEL spirv LIBRARIES spirv_test_support spoke_spirv
  SOURCES adapt.cpp edit.cpp fast_paths.cpp host_addresses.cpp image.cpp link.cpp module.cpp opencl_c.cpp)
find_program(SPOKE_OPENCL_CHECKER clang-22 REQUIRED)
target_compile_definitions(test_spirv PRIVATE
  SNAPSHOTS="${CMAKE_CURRENT_SOURCE_DIR}/snapshots" CLANG="${SPOKE_OPENCL_CHECKER}")

spoke_host_test(spirv_run LABEL spirv ON_DRIVERS LIBRARIES spirv_test_support spoke_core
  SOURCES driver.cpp run_control_flow.cpp run_groups.cpp run_half.cpp run_memory.cpp run_operations.cpp)

# The tests are quick, and compile much faster unoptimised.
foreach(target spirv_test_support test_spirv test_spirv_run)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
