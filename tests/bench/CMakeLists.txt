find_package(Boost REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(bench_opencl opencl_workloads.cpp)
target_link_libraries(bench_opencl PRIVATE Boost::headers OpenCL::OpenCL)
target_compile_definitions(bench_opencl PRIVATE
  CL_TARGET_OPENCL_VERSION=120 WORKLOADS_CL="${CMAKE_CURRENT_SOURCE_DIR}/workloads.cl")

# The script `run` builds these itself, as a user would. Building them here too puts them before the linters.
foreach(program hello workloads allocations)
  add_executable(bench_${program} ${program}.cpp)
  add_sycl_to_target(TARGET bench_${program})
endforeach()
spoke_test_on_drivers(hello LABEL cases COMMAND $<TARGET_FILE:bench_hello>)
