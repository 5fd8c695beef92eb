find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS opencl/*.cpp core/*.cpp core/tuning/*.cpp)
add_library(spoke_core STATIC ${core_sources})
target_include_directories(spoke_core PUBLIC ${PROJECT_SOURCE_DIR} include)
target_compile_definitions(spoke_core PUBLIC SPOKE_VERSION="${PROJECT_VERSION}")
target_compile_options(spoke_core PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(spoke_core PUBLIC spoke_spirv OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
# The program cache tells builds of Spoke apart by their build id.
target_link_options(spoke_core INTERFACE LINKER:--build-id)

file(GLOB sycl_sources CONFIGURE_DEPENDS sycl/*.cpp)
add_library(spoke_runtime SHARED ${sycl_sources})
add_library(Spoke::runtime ALIAS spoke_runtime)
target_include_directories(spoke_runtime PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_options(spoke_runtime PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(spoke_runtime PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,spoke_core>")
# nodelete: worker threads and exit handlers outlive a dlclose of the library that brought Spoke in.
target_link_options(spoke_runtime PRIVATE
  LINKER:--gc-sections LINKER:--as-needed LINKER:-z,nodelete LINKER:-Bsymbolic-functions
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(spoke_runtime PROPERTIES
  OUTPUT_NAME spoke EXPORT_NAME runtime SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR})
set_target_properties(spoke_runtime PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(spoke_core spoke_runtime PROPERTIES VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(cuda)

find_package(CLI11 REQUIRED)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(spoke_cli ${cli_sources})
# It shares the runtime's one copy of the core, and so its entries in the cache.
target_link_libraries(spoke_cli PRIVATE spoke_runtime spoke_spirv spoke_fat_binary CLI11::CLI11)
target_compile_definitions(spoke_cli PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_options(spoke_cli PRIVATE LINKER:--gc-sections)
set_target_properties(spoke_cli PROPERTIES OUTPUT_NAME spoke RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR} BUILD_RPATH_USE_ORIGIN ON)
# Parsing arguments takes no time, and optimising the parser takes longer than compiling all the rest.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
