find_package(LLVM 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22/lib/cmake/llvm)
find_program(SPOKE_CLANG clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

# spoke_device_library(name SOURCES ... FLAGS ... [DEPENDS ...]) makes name.inc, the bytes of the sources' bitcode.
# It is compiled for the host's calling convention, like the code that calls it, and left unoptimised.
function(spoke_device_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS;DEPENDS")
  list(APPEND arg_FLAGS -fno-builtin -fno-exceptions)
  foreach(source ${arg_SOURCES})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM part)
    list(APPEND parts ${part}.bc)
    add_custom_command(OUTPUT ${part}.bc DEPENDS ${source} ${arg_DEPENDS} VERBATIM
      COMMAND ${SPOKE_CLANG} -std=c++20 ${arg_FLAGS} -ffp-contract=off -O1 -Xclang -disable-llvm-passes -emit-llvm
              -c ${source} -o ${part}.bc)
  endforeach()
  add_custom_command(OUTPUT ${name}.inc DEPENDS ${parts} VERBATIM
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${name}.bc
    COMMAND ${CMAKE_COMMAND} -DFROM=${name}.bc -DTO=${name}.inc -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bytes_to_list.cmake)
  # Never built. It gives the linter and editors these files' flags.
  add_library(spoke_${name} OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_compile_options(spoke_${name} PRIVATE ${arg_FLAGS})
endfunction()

# spoke_add_ptx(target name.cu) makes name.ptx in the current build folder along with the target. Clang needs no toolkit.
function(spoke_add_ptx target source)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.ptx DEPENDS ${source} COMMAND ${SPOKE_CLANG} -x cuda --cuda-device-only
    -nocudainc -nocudalib --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 -Wno-unknown-cuda-version -O2 -S
    ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${name}.ptx)
  target_sources(${target} PRIVATE ${name}.ptx)
endfunction()

set(llvm_headers <llvm/Analysis/ValueTracking.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/Transforms/Utils/BasicBlockUtils.h> <llvm/Transforms/Utils/Local.h>)
add_subdirectory(lower)
add_subdirectory(plugin)
add_subdirectory(ptx)
add_subdirectory(driver)
