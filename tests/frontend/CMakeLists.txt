file(GLOB language CONFIGURE_DEPENDS language/*.cpp)
spoke_device_test(language LABEL frontend SOURCES ${language})
target_compile_options(test_language PRIVATE -ffp-contract=off)

file(GLOB toolchain CONFIGURE_DEPENDS toolchain/*.cpp)
spoke_host_test(toolchain LABEL frontend SOURCES ${toolchain})
target_compile_definitions(test_toolchain PRIVATE SPOKE_PREFIX="${PROJECT_BINARY_DIR}")
add_dependencies(test_toolchain spoke_driver spoke_plugin spoke_runtime spoke_cli)
set_tests_properties(toolchain PROPERTIES ENVIRONMENT SPOKE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
