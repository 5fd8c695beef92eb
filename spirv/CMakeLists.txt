find_package(SPIRV-Tools REQUIRED)
find_path(SPOKE_SPIRV_HEADERS spirv/unified1/spirv.hpp11 REQUIRED)
find_path(SPOKE_XXHASH_HEADER xxhash.h REQUIRED)

# The names and numbers of OpenCL.std come from its grammar.
file(READ ${SPOKE_SPIRV_HEADERS}/spirv/unified1/extinst.opencl.std.100.grammar.json grammar)
set(entry "\"opname\" *: *(\"[a-z0-9_]+\"),[ \r\n]*\"opcode\" *: *([0-9]+)")
string(REGEX MATCHALL "${entry}" table "${grammar}")
list(TRANSFORM table REPLACE "${entry}" "{\\1, \\2},\n")
list(JOIN table "" table)
file(CONFIGURE OUTPUT opencl_std_table.inc CONTENT "${table}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(spoke_spirv STATIC ${sources})
target_include_directories(spoke_spirv PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(spoke_spirv SYSTEM PUBLIC ${SPOKE_SPIRV_HEADERS} PRIVATE ${SPOKE_XXHASH_HEADER})
target_link_libraries(spoke_spirv PRIVATE SPIRV-Tools-static)
spoke_precompile(spoke_spirv <span> <spirv/unified1/spirv.hpp11>)
