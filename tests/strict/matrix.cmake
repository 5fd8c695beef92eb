# Which device tests run under which vendor's limits, and which of those are in the default run. All have the label `devices`.

set(SPOKE_LIMITED_SETUPS amd/source intel-laptop/spirv)

# These are matched against name/driver/route.
set(SPOKE_MATRIX "^(case_.*|kernel_.*|language|reduction|sycl_process)/")
set(SPOKE_MATRIX_BY_DEFAULT "^case_.*/" "^kernel_groups/amd/")

function(spoke_test_under_limits name)
  list(JOIN SPOKE_MATRIX_BY_DEFAULT "|" by_default)
  foreach(setup ${SPOKE_LIMITED_SETUPS})
    if(${name}/${setup} MATCHES "${by_default}")
      spoke_test_on(${name} ${setup} LABEL devices COMMAND ${ARGN})
    elseif(${name}/${setup} MATCHES "${SPOKE_MATRIX}")
      spoke_test_on(${name} ${setup} LABEL devices MATRIX_ONLY COMMAND ${ARGN})
    endif()
  endforeach()
endfunction()
