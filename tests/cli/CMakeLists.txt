add_library(cli_kernels OBJECT kernels.cpp function.cpp)
add_sycl_to_target(TARGET cli_kernels)
add_library(cli_archive STATIC $<TARGET_OBJECTS:cli_kernels>)
add_library(cli_library SHARED $<TARGET_OBJECTS:cli_kernels>)
add_executable(cli_program $<TARGET_OBJECTS:cli_kernels>)
target_link_libraries(cli_library PRIVATE Spoke::runtime)
target_link_libraries(cli_program PRIVATE Spoke::runtime)

add_test(NAME cli_inspect COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/inspect.sh $<TARGET_FILE:spoke_cli>
  $<TARGET_FILE:cli_program> $<TARGET_FILE:cli_library> $<TARGET_FILE:cli_archive>)
set_tests_properties(cli_inspect PROPERTIES LABELS cli)
spoke_test_on_drivers(cli_devices LABEL cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/devices.sh $<TARGET_FILE:spoke_cli>)

set(selftest ${CMAKE_CURRENT_SOURCE_DIR}/selftest.sh $<TARGET_FILE:spoke_cli>)
spoke_test_on(selftest intel/spirv LABEL cli COMMAND ${selftest})
spoke_test_on(selftest nvidia/source LABEL devices COMMAND ${selftest} --no-benchmark)
foreach(setup system/source pocl7/spirv intel/source amd/source intel-laptop/spirv cl12/source)
  spoke_test_on(selftest ${setup} LABEL devices MATRIX_ONLY COMMAND ${selftest})
endforeach()

find_package(OpenCL REQUIRED)
add_library(cli_faulty_launches MODULE faulty_launches.cpp)
target_link_libraries(cli_faulty_launches PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
spoke_test_on(selftest_faults intel/spirv LABEL cli COMMAND
  ${CMAKE_CURRENT_SOURCE_DIR}/selftest_faults.sh $<TARGET_FILE:spoke_cli> $<TARGET_FILE:cli_faulty_launches>)

add_library(cli_useless MODULE useless.cpp)
target_link_options(cli_useless PRIVATE -nostdlib)
spoke_test_on(bundle intel/spirv LABEL cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle.sh
  ${PROJECT_SOURCE_DIR}/runtime/bundle/pack ${PROJECT_BINARY_DIR} $<TARGET_FILE:cli_useless>)

spoke_test_on(cli_ptx system/source LABEL cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ptx.sh $<TARGET_FILE:spoke_cli>
  ${PROJECT_BINARY_DIR}/tests/bench/ptx_workloads.ptx $<TARGET_FILE:test_cuda_api>)

spoke_test_on(cli_options system/source LABEL cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/options.sh $<TARGET_FILE:cli_program>)

add_executable(cli_profiled profiled.cpp)
add_sycl_to_target(TARGET cli_profiled)
foreach(setup system/source pocl7/spirv intel/spirv nvidia/source)
  spoke_test_on(cli_profile ${setup} LABEL cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/profile.sh $<TARGET_FILE:cli_profiled>)
endforeach()

list(TRANSFORM SPOKE_SAMPLES REPLACE ".+" "$<TARGET_FILE:sample_\\0>" OUTPUT_VARIABLE samples)
spoke_test_on(cli_check system/source LABEL cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR} ${samples})
