find_package(Boost REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(bench_opencl opencl_workloads.cpp)
target_link_libraries(bench_opencl PRIVATE Boost::headers OpenCL::OpenCL)
target_compile_definitions(bench_opencl PRIVATE
  CL_TARGET_OPENCL_VERSION=120 WORKLOADS_CL="${CMAKE_CURRENT_SOURCE_DIR}/workloads.cl")

# The script `run` builds these itself, as a user would. Building them here too puts them before the linters.
foreach(program hello workloads more_workloads launch_cost launch_scaling allocations ptx_workloads)
  add_executable(bench_${program} ${program}.cpp)
  add_sycl_to_target(TARGET bench_${program})
endforeach()
spoke_test_on_drivers(hello LABEL cases COMMAND $<TARGET_FILE:bench_hello>)

spoke_add_ptx(bench_ptx_workloads ptx_workloads.cu)
spoke_test_on_drivers(ptx_from_clang LABEL ptx
  COMMAND $<TARGET_FILE:bench_ptx_workloads> ${CMAKE_CURRENT_BINARY_DIR}/ptx_workloads.ptx)

add_executable(bench_library library.cpp library_peers.cpp)
target_link_libraries(bench_library PRIVATE Boost::headers OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(bench_library PRIVATE CL_TARGET_OPENCL_VERSION=120)
set_source_files_properties(library_peers.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
add_sycl_to_target(TARGET bench_library SOURCES library.cpp)
