# add_sycl_to_target(TARGET t [SOURCES ...]) compiles a target with spoke++ and links it to the runtime.
# spoke++ stands in as the compiler launcher, so the project keeps its own compiler, flags and dependency files.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET" "SOURCES")
  if(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "add_sycl_to_target: TARGET must name an existing target, but is '${arg_TARGET}'")
  endif()
  if(NOT arg_SOURCES)
    get_target_property(arg_SOURCES ${arg_TARGET} SOURCES)
  endif()
  set_target_properties(${arg_TARGET} PROPERTIES
    CXX_COMPILER_LAUNCHER "${Spoke_BINARY_DIR}/bin/spoke++;--in-place-of")
  set_property(SOURCE ${arg_SOURCES} APPEND PROPERTY OBJECT_DEPENDS "${Spoke_BINARY_DIR}/lib/spoke-plugin.so")
  add_dependencies(${arg_TARGET} spoke_driver spoke_plugin)
  # Set as a property, because the two forms of target_link_libraries cannot be mixed on one target.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Spoke::runtime)
endfunction()
