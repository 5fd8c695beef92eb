// Parses the bitcode that the build made from the other files of this folder.
#include "frontend/plugin/library/load_library.hpp"

#include <llvm/Bitcode/BitcodeReader.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

alignas(8) constexpr unsigned char bitcode[] = {
#include "device_library.inc"
};

} // namespace

std::unique_ptr<Module> load_library(LLVMContext& context) {
  const StringRef bytes(reinterpret_cast<const char*>(bitcode), sizeof bitcode);
  return cantFail(parseBitcodeFile(MemoryBufferRef(bytes, "device library"), context));
}

} // namespace spoke::plugin
