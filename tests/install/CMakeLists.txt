# Users' projects, built outside the checkout.
set(tests docs fetch_content)
if(SPOKE_INSTALL)
  list(APPEND tests prefix debian)
endif()
foreach(name ${tests})
  spoke_test_on(install_${name} system/source LABEL install
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endforeach()
# It builds Spoke again, with g++, so it goes first.
set_tests_properties(install_fetch_content/system/source PROPERTIES TIMEOUT 2400 COST 1000)
