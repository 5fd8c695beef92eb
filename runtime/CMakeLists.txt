find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
set(runtime_headers <condition_variable> <filesystem> <memory_resource> <shared_mutex> <span>)

file(GLOB core_sources CONFIGURE_DEPENDS opencl/*.cpp core/*.cpp core/tuning/*.cpp)
add_library(spoke_core STATIC ${core_sources})
target_include_directories(spoke_core PUBLIC ${PROJECT_SOURCE_DIR} include)
target_compile_definitions(spoke_core PUBLIC SPOKE_VERSION="${PROJECT_VERSION}")
target_compile_options(spoke_core PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(spoke_core PUBLIC spoke_spirv OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
# The program cache tells builds of Spoke apart by their build id.
target_link_options(spoke_core INTERFACE LINKER:--build-id)

file(GLOB sycl_sources CONFIGURE_DEPENDS sycl/*.cpp c/*.cpp)
add_library(spoke_runtime SHARED ${sycl_sources})
add_library(Spoke::runtime ALIAS spoke_runtime)
target_compile_features(spoke_runtime INTERFACE cxx_std_17)
target_include_directories(spoke_runtime PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_options(spoke_runtime PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(spoke_runtime PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,spoke_core>")
# nodelete: worker threads and exit handlers outlive a dlclose of the library that brought Spoke in.
target_link_options(spoke_runtime PRIVATE
  LINKER:--gc-sections LINKER:--as-needed LINKER:-z,nodelete LINKER:-Bsymbolic-functions
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(spoke_runtime PROPERTIES
  OUTPUT_NAME spoke EXPORT_NAME runtime SOVERSION 0 VERSION ${PROJECT_VERSION} LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR})
set_target_properties(spoke_runtime PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(spoke_core spoke_runtime PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
foreach(target spoke_core spoke_runtime)
  spoke_precompile(${target} ${runtime_headers})
endforeach()

# Not through add_sycl_to_target, which would have it wait for the runtime that it is part of.
add_library(spoke_c_kernels OBJECT c/kernels/library.cpp)
target_include_directories(spoke_c_kernels PRIVATE ${PROJECT_SOURCE_DIR} include)
target_compile_options(spoke_c_kernels PRIVATE -fno-lto)
set_target_properties(spoke_c_kernels PROPERTIES
  CXX_COMPILER_LAUNCHER "${SPOKE_BIN_DIR}/spoke++;--other-linker;--in-place-of" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(c/kernels/library.cpp PROPERTIES OBJECT_DEPENDS ${SPOKE_LIB_DIR}/spoke-plugin.so)
add_dependencies(spoke_c_kernels spoke_driver)
target_link_libraries(spoke_runtime PRIVATE spoke_c_kernels)

add_subdirectory(cuda)
add_subdirectory(cli)
