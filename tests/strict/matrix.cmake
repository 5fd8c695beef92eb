# Which device tests run under the vendors' limits, on Oclgrind and on Rusticl. All have the label `devices`.
# The lists hold regular expressions for name/driver.

set(SPOKE_MATRIX
  "^(case_.*|sample_.*|kernel_.*|core|language|reduction|sycl|sycl_.*|library)/"
  "^(spirv_run|cuda_api|cublas|c_api|interop)/(nvidia|amd|intel-laptop|cl12)$"
  "^ptx_.*/(nvidia|amd|intel-laptop)$")
set(SPOKE_MATRIX_BY_DEFAULT
  "^case_.*/(nvidia|amd|intel-laptop|cl12)$"
  "^(sycl|sycl_features|cuda_api|interop)/(nvidia|cl12)$"
  "^(cublas|c_api)/nvidia$"
  "^kernel_replacements/cl12$"
  "^kernel_groups/amd$"
  "^case_(empty_ranges|host_task_ordering|runtime_address_space|struct_capture_layout)/(oclgrind|rusticl)$")
set(SPOKE_MATRIX_TOO_LARGE "^case_(cg_csr_solver|histogram_local_atomics|odd_width_integers)/oclgrind$")
set(SPOKE_MATRIX_STORED_POINTERS "^case_usm_pointer_chase/(cl12|oclgrind|rusticl)$")

function(spoke_test_under_limits name)
  list(JOIN SPOKE_MATRIX "|" all)
  list(JOIN SPOKE_MATRIX_BY_DEFAULT "|" by_default)
  foreach(setup nvidia/source amd/source intel-laptop/spirv cl12/source oclgrind/source rusticl/source)
    cmake_path(GET setup PARENT_PATH driver)
    set(key ${name}/${driver})
    set(command ${ARGN})
    if(key MATCHES "${SPOKE_MATRIX_TOO_LARGE}")
      set(command sh -c "echo 'skipped: too large for the simulator' && exit 77")
    elseif(key MATCHES "${SPOKE_MATRIX_STORED_POINTERS}")
      list(PREPEND command ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/refuses_stored_pointers)
    endif()
    if(key MATCHES "${by_default}")
      spoke_test_on(${name} ${setup} LABEL devices COMMAND ${command})
    elseif(key MATCHES "${all}")
      spoke_test_on(${name} ${setup} LABEL devices MATRIX_ONLY COMMAND ${command})
    endif()
  endforeach()
endfunction()
