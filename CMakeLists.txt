cmake_minimum_required(VERSION 3.25)

# Clang 22 is needed anyway and builds Spoke faster than g++, so use it unless a compiler was named.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 c++)
endif()

project(Spoke VERSION 0.1.0 DESCRIPTION "SYCL 2020 and CUDA programs on any OpenCL driver" LANGUAGES C CXX)

option(SPOKE_TESTS "Build the tests and samples" ${PROJECT_IS_TOP_LEVEL})
option(SPOKE_INSTALL "Build the tools too, and make install rules" ${PROJECT_IS_TOP_LEVEL})
option(SPOKE_OPTIMISE "Inside another project, optimise Spoke whatever the build type" ON)
option(SPOKE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${SPOKE_WERROR}>:-Werror>)

if(NOT PROJECT_IS_TOP_LEVEL)
  # The outer project's settings are for its own code. Clang could not even load a sanitized plugin.
  add_compile_options(-fno-sanitize=all -fno-fast-math -fexceptions -frtti -w "$<$<BOOL:${SPOKE_OPTIMISE}>:-O2;-DNDEBUG>")
  add_link_options(-fno-sanitize=all)
  set(CMAKE_CXX_VISIBILITY_PRESET default)
  foreach(setting INTERPROCEDURAL_OPTIMIZATION UNITY_BUILD CXX_CLANG_TIDY DEBUG_POSTFIX)
    set(CMAKE_${setting} "")
  endforeach()
endif()

# The build folder is laid out like an installation: bin/, lib/, include/.
set(SPOKE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(SPOKE_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

# spoke_precompile(target [header...]) parses these and the usual standard headers once for the target.
# A launcher such as ccache could not cache the results, and so goes without.
function(spoke_precompile target)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <chrono> <cmath> <deque> <functional> <iostream> <list> <map> <memory> <mutex> <optional> <set> <sstream>
      <thread> <unordered_map> <variant> <vector> ${ARGN})
  endif()
endfunction()

add_subdirectory(spirv)
add_subdirectory(runtime)
add_subdirectory(frontend)
add_subdirectory(runtime/selftest)
# Its kernels need the compiler, which comes after the rest of the runtime.
add_sycl_to_target(TARGET spoke_cublas)

# All but the compiler and the runtime.
set(tools spoke_cli spoke_checks spoke_ptx spoke_cuda spoke_driver_api spoke_runtime_api spoke_cublas)
add_custom_target(spoke_tools)
add_dependencies(spoke_tools ${tools})
if(SPOKE_INSTALL)
  add_subdirectory(runtime/package)
else()
  set_target_properties(${tools} spoke_ptx_syntax spoke_fat_binary PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(SPOKE_TESTS)
  enable_testing()
  find_package(MPI COMPONENTS C QUIET)
  if(MPI_C_FOUND)
    add_library(spoke_mpi INTERFACE)
    target_include_directories(spoke_mpi SYSTEM INTERFACE ${MPI_C_INCLUDE_DIRS})
    target_link_libraries(spoke_mpi INTERFACE ${MPI_C_LIBRARIES})
  endif()
  add_subdirectory(samples)
  add_subdirectory(tests)
endif()
