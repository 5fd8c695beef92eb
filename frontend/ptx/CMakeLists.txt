file(GLOB library_sources CONFIGURE_DEPENDS library/*.cpp)
file(GLOB library_headers CONFIGURE_DEPENDS library/*.hpp)
spoke_device_library(ptx_library SOURCES ${library_sources} FLAGS -I${PROJECT_SOURCE_DIR}
  DEPENDS ${library_headers} ${PROJECT_SOURCE_DIR}/spirv/ptx_messages.hpp)

# The parser needs no LLVM, so it can be tested and fuzzed alone.
file(GLOB syntax_sources CONFIGURE_DEPENDS syntax/*.cpp)
add_library(spoke_ptx_syntax STATIC ${syntax_sources})
target_include_directories(spoke_ptx_syntax PUBLIC ${PROJECT_SOURCE_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp instructions/*.cpp passes/*.cpp)
add_executable(spoke_ptx ${sources} ptx_library.inc)
target_include_directories(spoke_ptx PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(spoke_ptx PRIVATE spoke_ptx_syntax spoke_lower LLVM)
spoke_precompile(spoke_ptx ${llvm_headers})
set_target_properties(spoke_ptx PROPERTIES OUTPUT_NAME spoke-ptx RUNTIME_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR})
