find_package(OpenCL REQUIRED)
find_program(SPOKE_OPENCL_CHECKER clang-22 REQUIRED)

file(GLOB layer CONFIGURE_DEPENDS layer/*.cpp)
add_library(spoke_strict MODULE ${layer})
target_include_directories(spoke_strict PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(spoke_strict PRIVATE CLANG="${SPOKE_OPENCL_CHECKER}")
target_link_libraries(spoke_strict PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(spoke_strict PRIVATE -O0)

add_executable(test_strict_layer limits.cpp memory_rules.cpp)
target_link_libraries(test_strict_layer PRIVATE spoke_test_main OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_options(test_strict_layer PRIVATE -O0)
add_dependencies(test_strict_layer spoke_strict)
# Each check chooses its own vendor.
add_test(NAME strict_layer COMMAND ${SPOKE_ON_DRIVER} nvidia source $<TARGET_FILE:test_strict_layer>)
set_tests_properties(strict_layer PROPERTIES
  LABELS devices SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT SPOKE_STRICT_LAYER=$<TARGET_FILE:spoke_strict>)

add_executable(test_strict_traffic traffic.cpp)
add_executable(test_strict_failures failures.cpp)
foreach(target test_strict_traffic test_strict_failures)
  target_link_libraries(${target} PRIVATE spoke_test_main ${CMAKE_DL_LIBS})
  target_compile_options(${target} PRIVATE -O0)
  add_sycl_to_target(TARGET ${target})
endforeach()
