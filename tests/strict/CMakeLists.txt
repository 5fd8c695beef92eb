find_package(OpenCL REQUIRED)
find_program(SPOKE_OPENCL_CHECKER clang-22 REQUIRED)

file(GLOB layer CONFIGURE_DEPENDS layer/*.cpp)
add_library(spoke_strict MODULE ${layer})
target_include_directories(spoke_strict PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(spoke_strict PRIVATE CLANG="${SPOKE_OPENCL_CHECKER}")
target_link_libraries(spoke_strict PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(spoke_strict PRIVATE -O0)
spoke_precompile(spoke_strict)

add_executable(test_strict_layer limits.cpp memory_rules.cpp)
add_executable(test_strict_race race.cpp)
add_executable(test_strict_traffic traffic.cpp)
add_executable(test_strict_failures failures.cpp)
add_executable(test_strict_paths in_place.cpp large_allocations.cpp launch_cost.cpp)
foreach(name layer race traffic failures paths)
  target_link_libraries(test_strict_${name} PRIVATE spoke_test_main ${CMAKE_DL_LIBS})
  target_compile_options(test_strict_${name} PRIVATE -O0)
  add_dependencies(test_strict_${name} spoke_strict)
endforeach()
target_link_libraries(test_strict_layer PRIVATE OpenCL::OpenCL)
target_link_libraries(test_strict_race PRIVATE OpenCL::OpenCL)
add_sycl_to_target(TARGET test_strict_traffic)
add_sycl_to_target(TARGET test_strict_failures)
add_sycl_to_target(TARGET test_strict_paths)

# Each check chooses its own vendor.
spoke_test_on(strict_layer nvidia/source LABEL devices COMMAND $<TARGET_FILE:test_strict_layer>)

spoke_test_on(race_is_reported oclgrind/source LABEL devices COMMAND $<TARGET_FILE:test_strict_race>)
set_tests_properties(race_is_reported/oclgrind/source PROPERTIES
  PASS_REGULAR_EXPRESSION "on_driver: Oclgrind reports:.*data race")

# The other two have memory that the host and the device share, with nothing to move.
foreach(setup nvidia/source cl12/source)
  spoke_test_on(traffic ${setup} LABEL devices COMMAND $<TARGET_FILE:test_strict_traffic>)
endforeach()

foreach(setup nvidia/source amd/source intel-laptop/spirv cl12/source)
  spoke_test_on(failures ${setup} LABEL devices COMMAND $<TARGET_FILE:test_strict_failures> --test-suite-exclude=slow)
endforeach()
spoke_test_on(failures_from_start nvidia/source LABEL devices MATRIX_ONLY
  COMMAND $<TARGET_FILE:test_strict_failures> --test-suite=slow)

foreach(setup nvidia/source amd/source)
  spoke_test_on(fast_paths ${setup} LABEL devices COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fast_paths.sh)
  spoke_test_on(kernel_groups_after_failed_probes ${setup} LABEL devices MATRIX_ONLY
    COMMAND env SPOKE_STRICT_DIALECT=wrong $<TARGET_FILE:test_kernel_groups>)
endforeach()
spoke_test_on(kernel_groups_on_wave64 amd/source LABEL devices MATRIX_ONLY
  COMMAND env SPOKE_STRICT_LANES=64 $<TARGET_FILE:test_kernel_groups>)

foreach(setup nvidia/source amd/source)
  spoke_test_on(launch_cost ${setup} LABEL devices COMMAND $<TARGET_FILE:test_strict_paths> --source-file=*launch_cost*)
endforeach()
foreach(name in_place large_allocations)
  set(command $<TARGET_FILE:test_strict_paths> --source-file=*${name}.cpp)
  spoke_test_on(${name} intel-laptop/spirv LABEL devices COMMAND ${command})
  spoke_test_on(${name} intel-laptop/source LABEL devices MATRIX_ONLY COMMAND ${command})
endforeach()
