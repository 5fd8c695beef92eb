# Each sample checks its own result. tests/cases runs them on every driver.
set(samples demo buffers reduction local_memory)
set(SPOKE_SAMPLES ${samples} PARENT_SCOPE)

add_custom_target(samples)
foreach(sample ${samples})
  add_executable(sample_${sample} ${sample}.cpp)
  set_target_properties(sample_${sample} PROPERTIES OUTPUT_NAME ${sample} BUILD_RPATH_USE_ORIGIN ON)
  add_dependencies(samples sample_${sample})
  add_sycl_to_target(TARGET sample_${sample})
endforeach()
