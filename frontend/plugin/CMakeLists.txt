# The device library is compiled for the host's calling convention, like the code that calls it, and left unoptimised.
set(library_flags -fno-builtin -fno-exceptions -Wno-return-type-c-linkage -D__SPOKE_PLUGIN__
  -I${PROJECT_SOURCE_DIR}/runtime/include)
foreach(part complex reals strings)
  list(APPEND library_sources library/${part}.cpp)
  list(APPEND library_parts ${part}.bc)
  add_custom_command(OUTPUT ${part}.bc DEPENDS library/${part}.cpp VERBATIM
    COMMAND ${SPOKE_CLANG} -std=c++20 ${library_flags} -ffp-contract=off -O1 -Xclang -disable-llvm-passes -emit-llvm
            -c ${CMAKE_CURRENT_SOURCE_DIR}/library/${part}.cpp -o ${part}.bc)
endforeach()
add_custom_command(OUTPUT device_library.inc DEPENDS ${library_parts} VERBATIM
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${library_parts} -o device_library.bc
  COMMAND ${CMAKE_COMMAND} -DFROM=device_library.bc -DTO=device_library.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/library/bytes_to_list.cmake)
# Never built. It gives the linter and editors these files' flags.
add_library(spoke_device_library OBJECT EXCLUDE_FROM_ALL ${library_sources})
target_compile_options(spoke_device_library PRIVATE ${library_flags})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spoke_plugin MODULE ${sources} library/load_library.cpp device_library.inc)
target_include_directories(spoke_plugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# LLVM's and Clang's symbols come from the compiler that loads the plugin.
target_link_libraries(spoke_plugin PRIVATE spoke_lower)
target_link_options(spoke_plugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(spoke_plugin PROPERTIES PREFIX "" OUTPUT_NAME spoke-plugin LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR})
