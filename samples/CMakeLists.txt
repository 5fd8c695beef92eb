# Each sample checks its own result. tests/cases runs them on every driver.
set(samples demo buffers reduction local_memory)
set(SPOKE_SAMPLES ${samples} PARENT_SCOPE)

foreach(sample ${samples})
  add_executable(sample_${sample} ${sample}.cpp)
  set_target_properties(sample_${sample} PROPERTIES OUTPUT_NAME ${sample})
  add_sycl_to_target(TARGET sample_${sample})
endforeach()
