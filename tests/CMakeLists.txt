find_package(doctest REQUIRED)

set(SPOKE_ON_DRIVER ${CMAKE_CURRENT_SOURCE_DIR}/support/on_driver)

add_library(spoke_test_main OBJECT support/main.cpp)
target_link_libraries(spoke_test_main PUBLIC doctest::doctest)
target_include_directories(spoke_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(spoke_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# spoke_test_on(name driver/route LABEL label [MATRIX_ONLY] COMMAND ...) runs a command on one set-up.
# `ctest -C matrix` adds the tests that are MATRIX_ONLY to the usual ones.
function(spoke_test_on name setup)
  cmake_parse_arguments(PARSE_ARGV 2 arg "MATRIX_ONLY" "LABEL" "COMMAND")
  string(REPLACE "/" ";" driver_and_route ${setup})
  if(arg_MATRIX_ONLY)
    set(only CONFIGURATIONS matrix)
  endif()
  add_test(NAME ${name}/${setup} ${only} COMMAND ${SPOKE_ON_DRIVER} ${driver_and_route} ${arg_COMMAND})
  set(environment SPOKE_CLI=${SPOKE_BIN_DIR}/spoke SPOKE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
                  SPOKE_STRICT_LAYER=$<TARGET_FILE:spoke_strict>)
  set_tests_properties(${name}/${setup} PROPERTIES
    LABELS ${arg_LABEL} SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

include(strict/matrix.cmake)

# spoke_test_on_drivers(name LABEL label COMMAND ...) runs a command once for each driver and route.
function(spoke_test_on_drivers name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "COMMAND")
  foreach(setup system/source pocl7/spirv intel/spirv)
    spoke_test_on(${name} ${setup} LABEL ${arg_LABEL} COMMAND ${arg_COMMAND})
  endforeach()
  # These are slow, and another driver runs that route already.
  if(arg_LABEL MATCHES "^(ptx|samples)$")
    set(only MATRIX_ONLY)
  endif()
  spoke_test_on(${name} intel/source LABEL ${arg_LABEL} ${only} COMMAND ${arg_COMMAND})
  spoke_test_on(${name} pocl7/source LABEL ${arg_LABEL} MATRIX_ONLY COMMAND ${arg_COMMAND})
  spoke_test_under_limits(${name} ${arg_COMMAND})
endfunction()

# spoke_host_test(name LABEL label SOURCES ... [LIBRARIES ...] [ON_DRIVERS]) is a doctest program with no lambda kernels.
function(spoke_host_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ON_DRIVERS" "LABEL" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE spoke_test_main ${arg_LIBRARIES})
  list(LENGTH arg_SOURCES files)
  if(files GREATER 2)
    spoke_precompile(test_${name} <doctest/doctest.h>)
  endif()
  if(arg_ON_DRIVERS)
    spoke_test_on_drivers(${name} LABEL ${arg_LABEL} COMMAND $<TARGET_FILE:test_${name}>)
  else()
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS ${arg_LABEL} TIMEOUT 600)
  endif()
endfunction()

# spoke_device_test(name LABEL label SOURCES ... [LIBRARIES ...]) is a doctest program built by spoke++.
function(spoke_device_test name)
  spoke_host_test(${name} ${ARGN} ON_DRIVERS)
  add_sycl_to_target(TARGET test_${name})
endfunction()

# spoke_copy_of(library name [EXCEPT regex]) builds a library's sources again, with the current folder's options.
function(spoke_copy_of library name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXCEPT" "")
  get_target_property(sources ${library} SOURCES)
  get_target_property(folder ${library} SOURCE_DIR)
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PUBLIC $<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:${library},COMPILE_DEFINITIONS>)
  spoke_precompile(${name} <filesystem>)
  # The linter need see each file only once.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
