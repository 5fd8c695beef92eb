spoke_host_test(fat_binary LABEL cuda SOURCES fat_binary.cpp LIBRARIES spoke_fat_binary)
spoke_host_test(cuda_api LABEL cuda ON_DRIVERS SOURCES program.cpp memory.cpp streams.cpp launches.cpp
  LIBRARIES spoke_runtime_api spoke_driver_api spoke_fat_binary)
add_dependencies(test_cuda_api spoke_ptx)

# These are skipped without nvcc. Thrust and CUB take minutes, so only `ctest -C matrix` has them.
set(toolkit ${CMAKE_CURRENT_SOURCE_DIR}/toolkit/run ${CMAKE_CURRENT_BINARY_DIR}/toolkit)
function(toolkit_test name setup built)
  spoke_test_on(nvcc_${name} ${setup} LABEL cuda ${ARGN} COMMAND ${toolkit} ${name})
  set_tests_properties(nvcc_${name}/${setup} PROPERTIES FIXTURES_REQUIRED ${built})
endfunction()
add_test(NAME nvcc_build_programs COMMAND ${toolkit} build-programs)
add_test(NAME nvcc_build_algorithms CONFIGURATIONS matrix COMMAND ${toolkit} build-algorithms)
foreach(built programs algorithms)
  set_tests_properties(nvcc_build_${built} PROPERTIES LABELS cuda SKIP_RETURN_CODE 77 FIXTURES_SETUP ${built})
endforeach()
toolkit_test(refusals system/source programs)
foreach(setup system/source pocl7/spirv intel/spirv)
  toolkit_test(programs ${setup} programs)
  toolkit_test(algorithms ${setup} algorithms MATRIX_ONLY)
endforeach()

add_test(NAME cuda_support_table COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support_table.sh ${PROJECT_BINARY_DIR})
set_tests_properties(cuda_support_table PROPERTIES LABELS cuda)
