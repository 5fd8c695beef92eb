# `cpack` in the build folder makes the packages spoke-runtime and spoke.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME spoke)
set(CPACK_PACKAGE_CONTACT "The Spoke project" CACHE STRING "The packages' maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${SPOKE_LIB_DIR})

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME spoke-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The runtime, the CUDA libraries and the spoke command. They need no LLVM.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "opencl-icd, oclgrind")
# No shlibs file, which would offer the CUDA libraries to other packages in the place of NVIDIA's.
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/triggers)

set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME spoke)
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "The compiler spoke++, the PTX translator, the headers, and files for CMake and pkg-config.")
set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS "spoke-runtime (= ${PROJECT_VERSION}), clang-22")
set(CPACK_DEBIAN_COMPILER_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")

set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackSourceConfig.cmake)
include(CPack)
