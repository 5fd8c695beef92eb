# Each sample checks its own result. tests/cases runs them on every driver.
set(samples demo buffers vector_add reduction transpose scan histogram tiled_gemm convolution overlapped_copies graph_replay
  mixed_precision quantised_product attention mandelbrot half_ported boost_compute)
set(SPOKE_SAMPLES ${samples} PARENT_SCOPE)
if(MPI_C_FOUND)
  list(APPEND samples heat_mpi)
endif()

add_custom_target(samples)
foreach(sample ${samples})
  add_executable(sample_${sample} ${sample}.cpp)
  set_target_properties(sample_${sample} PROPERTIES OUTPUT_NAME ${sample} BUILD_RPATH_USE_ORIGIN ON)
  add_dependencies(samples sample_${sample})
  add_sycl_to_target(TARGET sample_${sample})
endforeach()

if(MPI_C_FOUND)
  target_link_libraries(sample_heat_mpi PRIVATE spoke_mpi)
endif()

find_package(OpenCL REQUIRED)
target_link_libraries(sample_boost_compute PRIVATE OpenCL::OpenCL)

spoke_add_ptx(sample_half_ported half_ported.cu)
add_dependencies(sample_half_ported spoke_ptx)
