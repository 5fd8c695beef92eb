# These are skipped where cargo is missing. Nothing else in the project needs Rust.
set(run ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
spoke_test_on(rust_build system/source LABEL rust COMMAND ${run} build)
set_tests_properties(rust_build/system/source PROPERTIES FIXTURES_SETUP rust)

foreach(part crate samples rust_kernel cuda_library)
  foreach(setup system/source intel/spirv)
    spoke_test_on(rust_${part} ${setup} LABEL rust COMMAND ${run} ${part})
    set_tests_properties(rust_${part}/${setup} PROPERTIES FIXTURES_REQUIRED rust RESOURCE_LOCK cargo)
  endforeach()
endforeach()
spoke_test_on(rust_outside system/source LABEL rust COMMAND ${run} outside)
