set(sources accessors.cpp buffers.cpp copies.cpp devices.cpp exceptions.cpp launches.cpp ordering.cpp traits.cpp usm.cpp)

spoke_device_test(sycl LABEL sycl SOURCES ${sources})
spoke_device_test(sycl_process LABEL sycl SOURCES process.cpp)

add_library(test_sycl_afar SHARED afar.cpp)
target_include_directories(test_sycl_afar PRIVATE ${PROJECT_SOURCE_DIR})
add_sycl_to_target(TARGET test_sycl_afar)
spoke_device_test(sycl_features LABEL sycl SOURCES attributes.cpp bundles.cpp hierarchical.cpp older.cpp output.cpp recording.cpp
                  LIBRARIES test_sycl_afar)

find_package(OpenCL REQUIRED)
spoke_device_test(sycl_interop LABEL sycl SOURCES interop.cpp LIBRARIES OpenCL::OpenCL)
target_compile_definitions(test_sycl_interop PRIVATE CL_TARGET_OPENCL_VERSION=120)

# The rest of the project is C++20, so this is what holds the public headers to C++17.
set_target_properties(test_sycl test_sycl_features PROPERTIES CXX_STANDARD 17)

# A program may build its files that launch nothing with its own compiler.
find_program(SPOKE_GXX g++)
get_target_property(doctest_includes doctest::doctest INTERFACE_INCLUDE_DIRECTORIES)
add_test(NAME sycl_headers_with_gcc
  COMMAND ${SPOKE_GXX} -std=c++17 -fsyntax-only -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR}
          -I${PROJECT_SOURCE_DIR}/runtime/include -idirafter ${doctest_includes}
          accessors.cpp buffers.cpp copies.cpp launches.cpp traits.cpp
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(sycl_headers_with_gcc PROPERTIES LABELS sycl DISABLED $<NOT:$<BOOL:${SPOKE_GXX}>>)
