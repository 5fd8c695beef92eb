file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(spoke_lower STATIC ${sources})
target_include_directories(spoke_lower SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# For the layouts that compiled programs share with the runtime.
target_include_directories(spoke_lower PUBLIC ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(spoke_lower PUBLIC spoke_spirv)
set_target_properties(spoke_lower PROPERTIES CXX_VISIBILITY_PRESET hidden)
# Its own time is small beside LLVM's, and it builds in half the time.
target_compile_options(spoke_lower PUBLIC $<$<CONFIG:Release>:-O1>)
spoke_precompile(spoke_lower ${llvm_headers})
