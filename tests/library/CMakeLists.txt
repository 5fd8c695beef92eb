spoke_device_test(library LABEL library SOURCES algorithms.cpp array.cpp blas.cpp refusals.cpp)

if(MPI_C_FOUND)
  add_executable(test_mpi mpi.cpp)
  target_link_libraries(test_mpi PRIVATE spoke_mpi)
  add_sycl_to_target(TARGET test_mpi)
  foreach(setup system/source intel/spirv)
    spoke_test_on(mpi ${setup} LABEL mpi
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mpi.sh ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:test_mpi> $<TARGET_FILE:sample_heat_mpi>)
  endforeach()
else()
  spoke_test_on(mpi system/source LABEL mpi COMMAND sh -c "echo 'skipped: MPI is not installed' && exit 77")
endif()
