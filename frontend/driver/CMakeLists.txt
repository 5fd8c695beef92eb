add_executable(spoke_driver main.cpp)
target_compile_definitions(spoke_driver PRIVATE SPOKE_CLANG="${SPOKE_CLANG}" SPOKE_VERSION="${PROJECT_VERSION}")
set_target_properties(spoke_driver PROPERTIES OUTPUT_NAME spoke++ RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR})

include(add_sycl_to_target.cmake)
