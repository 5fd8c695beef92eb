find_package(Boost REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(bench_opencl opencl_workloads.cpp)
target_link_libraries(bench_opencl PRIVATE Boost::headers OpenCL::OpenCL)
target_compile_definitions(bench_opencl PRIVATE
  CL_TARGET_OPENCL_VERSION=120 WORKLOADS_CL="${CMAKE_CURRENT_SOURCE_DIR}/workloads.cl")

# The script `run` builds these itself, as a user would. Building them here too puts them before the linters.
foreach(program hello workloads more_workloads launch_scaling allocations ptx_workloads)
  add_executable(bench_${program} ${program}.cpp)
  add_sycl_to_target(TARGET bench_${program})
endforeach()
spoke_test_on_drivers(hello LABEL cases COMMAND $<TARGET_FILE:bench_hello>)

# Clang needs no toolkit to write PTX.
add_custom_command(OUTPUT ptx_workloads.ptx DEPENDS ptx_workloads.cu COMMAND ${SPOKE_CLANG} -x cuda --cuda-device-only
  -nocudainc -nocudalib --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 -Wno-unknown-cuda-version -O2 -S
  ${CMAKE_CURRENT_SOURCE_DIR}/ptx_workloads.cu -o ptx_workloads.ptx)
target_sources(bench_ptx_workloads PRIVATE ptx_workloads.ptx)
spoke_test_on_drivers(ptx_from_clang LABEL ptx
  COMMAND $<TARGET_FILE:bench_ptx_workloads> ${CMAKE_CURRENT_BINARY_DIR}/ptx_workloads.ptx)
