find_package(CLI11 REQUIRED)

add_executable(differential_generator
  generator/cooperation.cpp generator/expressions.cpp generator/kernel.cpp generator/literals.cpp generator/main.cpp
  generator/scope.cpp generator/statements.cpp generator/text.cpp generator/types.cpp)
target_include_directories(differential_generator PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(differential_generator PRIVATE CLI11::CLI11)
# It runs for a fraction of a second, so optimising it would only lengthen the build.
target_compile_options(differential_generator PRIVATE -O0)
spoke_precompile(differential_generator <random>)

add_library(differential_harness STATIC harness/compare.cpp harness/host_group.cpp harness/main.cpp)
target_include_directories(differential_harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(differential_harness PUBLIC Spoke::runtime)

# The quick batch. The script `run` takes any other range of seeds.
add_executable(test_differential)
function(add_kernels first count)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels_${first}.cpp)
  add_custom_command(OUTPUT ${source} COMMAND differential_generator ${first} ${count} ${source}
    DEPENDS differential_generator)
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;${ARGN}")
  target_sources(test_differential PRIVATE ${source})
endfunction()
add_kernels(0 10 -O0)
add_kernels(10 10 -O1)
add_kernels(20 10 -O2)
# Here the host's copy of each kernel also checks that the generator wrote no undefined behaviour.
add_kernels(30 10 -O1 -fsanitize=undefined -fsanitize-trap=undefined)
# Nested cycles of gotos, on which LLVM's fix-irreducible loses a phi entry.
add_kernels(1091 1 -O1)
# The difference of two chosen private pointers, on which Intel's vectoriser recurses without end.
add_kernels(362 1 -O2)
target_link_libraries(test_differential PRIVATE differential_harness)
add_sycl_to_target(TARGET test_differential)
spoke_test_on_drivers(differential LABEL differential COMMAND $<TARGET_FILE:test_differential>)
foreach(setup nvidia/source amd/source intel-laptop/spirv cl12/source)
  spoke_test_on(differential_under_limits ${setup} LABEL devices MATRIX_ONLY COMMAND $<TARGET_FILE:test_differential>)
endforeach()
