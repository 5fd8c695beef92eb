# Installs two components: `runtime`, which needs no LLVM, and `compiler`. Each file finds the others from its own place.
include(CMakePackageConfigHelpers)

set_target_properties(spoke_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
set_target_properties(spoke_checks spoke_cuda PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(spoke_driver_api spoke_runtime_api spoke_cublas PROPERTIES INSTALL_RPATH $ORIGIN/..)
set_target_properties(spoke_ptx PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS spoke_runtime EXPORT SpokeTargets LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT compiler)
install(TARGETS spoke_cuda spoke_checks
  RUNTIME DESTINATION lib COMPONENT runtime LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_SKIP)
# No linker searches this folder unless it is told to.
install(TARGETS spoke_driver_api spoke_runtime_api spoke_cublas LIBRARY DESTINATION lib/spoke-cuda COMPONENT runtime)
install(TARGETS spoke_cli RUNTIME DESTINATION bin COMPONENT runtime)

install(TARGETS spoke_driver RUNTIME DESTINATION lib/spoke-compiler COMPONENT compiler)
install(TARGETS spoke_plugin spoke_ptx DESTINATION lib COMPONENT compiler)
install(FILES ${SPOKE_LIB_DIR}/spoke-compiler/clang++.cfg DESTINATION lib/spoke-compiler COMPONENT compiler)
install(PROGRAMS ${SPOKE_BIN_DIR}/spoke++ DESTINATION bin COMPONENT compiler)
install(DIRECTORY ../include/ DESTINATION include COMPONENT compiler)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples DESTINATION share/doc/spoke COMPONENT compiler
  PATTERN CMakeLists.txt EXCLUDE PATTERN rust EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/spoke COMPONENT compiler)

install(EXPORT SpokeTargets NAMESPACE Spoke:: DESTINATION lib/cmake/Spoke COMPONENT compiler)
# A program for one release works with all later ones.
write_basic_package_version_file(SpokeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES SpokeConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SpokeConfigVersion.cmake
              ${PROJECT_SOURCE_DIR}/frontend/driver/add_sycl_to_target.cmake
  DESTINATION lib/cmake/Spoke COMPONENT compiler)

foreach(name spoke spoke-clang)
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig COMPONENT compiler)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(debian.cmake)
endif()
