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
