spoke_host_test(tuning_decisions LABEL tuning LIBRARIES spoke_core SOURCES decisions.cpp)

foreach(program sequences fusion tuner)
  add_executable(test_tuning_${program} ${program}.cpp)
  target_link_libraries(test_tuning_${program} PRIVATE spoke_test_main)
  target_compile_options(test_tuning_${program} PRIVATE -O0 -ffp-contract=off)
  add_sycl_to_target(TARGET test_tuning_${program})
endforeach()

# Each forced variant is a build, so by default only the quickest compiler gets every setting.
foreach(setup intel/spirv intel/source pocl7/spirv system/source nvidia/source cl12/source)
  foreach(setting off all fuse no-alias aligned unchecked wide scalar constants merge groups)
    set(when MATRIX_ONLY)
    set(seeds 40)
    if(setup STREQUAL intel/spirv OR setting STREQUAL all)
      set(when "")
    endif()
    if(NOT setup STREQUAL intel/spirv OR NOT setting MATCHES "off|all|fuse|merge")
      set(seeds 12)
    endif()
    spoke_test_on(tuning_${setting} ${setup} LABEL tuning ${when}
      COMMAND env SPOKE_TUNE=${setting} SPOKE_SEEDS=${seeds} $<TARGET_FILE:test_tuning_sequences>)
  endforeach()
endforeach()

foreach(setup intel/spirv pocl7/spirv system/source nvidia/source)
  string(REPLACE / _ trace ${setup}.json)
  spoke_test_on(tuning_fusion ${setup} LABEL tuning COMMAND
    env SPOKE_TUNE=fuse,no-alias SPOKE_TRACE=${CMAKE_CURRENT_BINARY_DIR}/${trace} $<TARGET_FILE:test_tuning_fusion>)
  spoke_test_on(tuning_tuner ${setup} LABEL tuning
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tuner.sh $<TARGET_FILE:test_tuning_tuner>)
endforeach()
spoke_test_on(tuning_memory intel/spirv LABEL tuning COMMAND $<TARGET_FILE:test_tuning_tuner> "--test-case=many launches")
