find_path(SPOKE_ZSTD_HEADER zstd.h REQUIRED)
find_path(SPOKE_LZ4_HEADER lz4.h REQUIRED)
find_library(SPOKE_ZSTD zstd REQUIRED)
find_library(SPOKE_LZ4 lz4 REQUIRED)
add_library(spoke_fat_binary STATIC fat_binary.cpp)
target_include_directories(spoke_fat_binary PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(spoke_fat_binary SYSTEM PRIVATE ${SPOKE_ZSTD_HEADER} ${SPOKE_LZ4_HEADER})
# The `spoke` command must run on a machine that has only a driver, so programs take the archives where there are any.
find_library(SPOKE_ZSTD_ARCHIVE NAMES libzstd.a zstd)
find_library(SPOKE_LZ4_ARCHIVE NAMES liblz4.a lz4)
set(in_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_link_libraries(spoke_fat_binary INTERFACE
  $<IF:${in_program},${SPOKE_ZSTD_ARCHIVE},${SPOKE_ZSTD}> $<IF:${in_program},${SPOKE_LZ4_ARCHIVE},${SPOKE_LZ4}>)

# Both APIs are thin, over one library that holds the streams, events and modules which they share.
file(GLOB sources CONFIGURE_DEPENDS model/*.cpp)
add_library(spoke_cuda SHARED ${sources})
target_link_libraries(spoke_cuda PUBLIC spoke_runtime PRIVATE spoke_fat_binary)
target_include_directories(spoke_cuda PUBLIC ${PROJECT_SOURCE_DIR})
file(CONFIGURE OUTPUT model.map CONTENT "SPOKE_PRIVATE { global: _ZN5spoke4cuda*; _ZNK5spoke4cuda*; _ZT[HISVW]N5spoke4cuda*; local: *; };\n")
target_link_options(spoke_cuda PRIVATE
  LINKER:-z,nodelete LINKER:-Bsymbolic-functions LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/model.map)
set_target_properties(spoke_cuda PROPERTIES
  OUTPUT_NAME spoke-cuda SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR} BUILD_RPATH_USE_ORIGIN ON)
spoke_precompile(spoke_cuda ${runtime_headers})

# They have a folder of their own, so that they stand in for NVIDIA's only under `spoke run`.
function(add_cuda_api folder name version)
  file(STRINGS ${folder}/unsupported.txt lines REGEX "^cu")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/unsupported.txt)
  string(REGEX REPLACE "([A-Za-z0-9_]+)[ ;]*" "REFUSED(\\1)\n" stubs "${lines}")
  file(CONFIGURE OUTPUT ${folder}_unsupported.inc CONTENT "${stubs}")
  file(CONFIGURE OUTPUT ${folder}.map CONTENT "lib${name}.so.${version} { global: cu*; __cuda*; local: *; };\n")

  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(spoke_${folder} SHARED ${sources})
  target_include_directories(spoke_${folder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(spoke_${folder} PRIVATE spoke_cuda ${CMAKE_DL_LIBS})
  # Many parameters are only traced.
  target_compile_options(spoke_${folder} PRIVATE -Wno-unused-parameter $<$<CONFIG:Release>:-O1>)
  target_link_options(spoke_${folder} PRIVATE
    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${folder}.map)
  set_target_properties(spoke_${folder} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR}/spoke-cuda BUILD_RPATH_USE_ORIGIN ON)
endfunction()
add_cuda_api(driver_api cuda 1)
add_cuda_api(runtime_api cudart 13)
add_cuda_api(cublas cublas 13)
foreach(target spoke_driver_api spoke_runtime_api)
  spoke_precompile(${target} ${runtime_headers})
endforeach()
