find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(asset page.css page.js)
  file(READ profile/${asset} text)
  file(CONFIGURE OUTPUT ${asset}.inc CONTENT "R\"asset(@text@)asset\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS profile/${asset})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(spoke_cli ${sources})
target_include_directories(spoke_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# It shares the runtime's one copy of the core, and so its entries in the cache.
target_link_libraries(spoke_cli PRIVATE spoke_runtime spoke_spirv spoke_fat_binary CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(spoke_cli PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_options(spoke_cli PRIVATE LINKER:--gc-sections)
set_target_properties(spoke_cli PROPERTIES OUTPUT_NAME spoke RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR} BUILD_RPATH_USE_ORIGIN ON)
spoke_precompile(spoke_cli ${runtime_headers} <nlohmann/json.hpp>)
# These take no time to run, and long to optimise.
set_source_files_properties(main.cpp cache.cpp devices.cpp inspect.cpp selftest.cpp check/check.cpp profile/profile.cpp
  PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
