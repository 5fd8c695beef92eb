# A tool such as ccache knows a compiler by its file, so that must change with the plugin.
add_custom_command(OUTPUT plugin_hash.inc DEPENDS spoke_plugin VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFROM=$<TARGET_FILE:spoke_plugin> -DTO=plugin_hash.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/hash_to_string.cmake)

add_executable(spoke_driver main.cpp plugin_hash.inc)
target_include_directories(spoke_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(spoke_driver PRIVATE SPOKE_CLANG="${SPOKE_CLANG}" SPOKE_VERSION="${PROJECT_VERSION}")
# clangd reads the clang++.cfg beside the compiler's real file. In bin, a real clang++ might read it too.
set_target_properties(spoke_driver PROPERTIES OUTPUT_NAME spoke++ RUNTIME_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR}/spoke-compiler)
configure_file(clang++.cfg ${SPOKE_LIB_DIR}/spoke-compiler/clang++.cfg COPYONLY)
file(MAKE_DIRECTORY ${SPOKE_BIN_DIR})
file(CREATE_LINK ../lib/spoke-compiler/spoke++ ${SPOKE_BIN_DIR}/spoke++ SYMBOLIC)

set_property(GLOBAL PROPERTY SPOKE_PREFIX ${PROJECT_BINARY_DIR})
include(add_sycl_to_target.cmake)
