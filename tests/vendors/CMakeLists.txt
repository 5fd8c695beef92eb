# The kernels of every test and sample go through each GPU's compiler: a sample of them by default, and all in the matrix.
get_directory_property(folders DIRECTORY .. SUBDIRECTORIES)
foreach(folder ${folders} ${PROJECT_SOURCE_DIR}/samples ${PROJECT_SOURCE_DIR}/runtime/selftest)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(launcher ${target} CXX_COMPILER_LAUNCHER)
    get_target_property(type ${target} TYPE)
    # The one that is left out has its kernel as OpenCL C.
    if(launcher MATCHES "spoke\\+\\+" AND type STREQUAL EXECUTABLE AND NOT target STREQUAL bench_launch_cost)
      list(APPEND programs $<TARGET_FILE:${target}>)
    endif()
  endforeach()
endforeach()

foreach(gpu tgllp dg2 gfx90a gfx1030 sm_80)
  set(compile ${CMAKE_CURRENT_SOURCE_DIR}/compile ${gpu} ${programs})
  add_test(NAME compile_some/${gpu} COMMAND env SPOKE_SAMPLE=61 ${compile})
  add_test(NAME compile_all/${gpu} CONFIGURATIONS matrix COMMAND ${compile})
  set_tests_properties(compile_some/${gpu} compile_all/${gpu} PROPERTIES
    LABELS vendors SKIP_RETURN_CODE 77 TIMEOUT 7200 ENVIRONMENT SPOKE_CLI=${SPOKE_BIN_DIR}/spoke)
endforeach()
