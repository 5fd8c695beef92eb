# The kernels behind `spoke selftest`, which starts this program from the lib folder.
add_executable(spoke_checks main.cpp memory.cpp groups.cpp numbers.cpp benchmarks.cpp)
target_include_directories(spoke_checks PRIVATE ${PROJECT_SOURCE_DIR})
# Kernels are optimised anyway, and the host's part takes longer to optimise than to run.
set_source_files_properties(main.cpp memory.cpp groups.cpp numbers.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(spoke_checks PROPERTIES
  OUTPUT_NAME spoke-checks RUNTIME_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR} BUILD_RPATH_USE_ORIGIN ON)
add_sycl_to_target(TARGET spoke_checks)
