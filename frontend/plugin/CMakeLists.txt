spoke_device_library(device_library SOURCES library/complex.cpp library/print.cpp library/reals.cpp library/strings.cpp
  DEPENDS ${PROJECT_SOURCE_DIR}/runtime/include/spoke/detail/launch_data.hpp
          ${PROJECT_SOURCE_DIR}/runtime/include/spoke/detail/messages.hpp
  FLAGS -Wno-return-type-c-linkage -D__SPOKE_PLUGIN__ -I${PROJECT_SOURCE_DIR}/runtime/include)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spoke_plugin MODULE ${sources} library/load_library.cpp device_library.inc)
target_include_directories(spoke_plugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# LLVM's and Clang's symbols come from the compiler that loads the plugin.
target_link_libraries(spoke_plugin PRIVATE spoke_lower)
target_link_options(spoke_plugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(spoke_plugin PROPERTIES PREFIX "" OUTPUT_NAME spoke-plugin LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR})
spoke_precompile(spoke_plugin ${llvm_headers} <clang/Sema/Sema.h>)
