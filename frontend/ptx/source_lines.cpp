// A kernel gets debug information only once an instruction has a line.
#include "frontend/ptx/source_lines.hpp"

#include <llvm/IR/DIBuilder.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

DISubprogram* scope_of(llvm::Function& kernel) {
  if (kernel.getSubprogram() != nullptr) return kernel.getSubprogram();
  DIBuilder lines(*kernel.getParent());
  DIFile* file = lines.createFile("ptx", "");
  lines.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C_plus_plus), file, "", true, "", 0, "",
                          DICompileUnit::NoDebug);
  kernel.setSubprogram(lines.createFunction(file, "kernel", "", file, 0,
                                            lines.createSubroutineType(lines.getOrCreateTypeArray({})), 0,
                                            DINode::FlagZero, DISubprogram::SPFlagDefinition));
  lines.finalize();
  return kernel.getSubprogram();
}

} // namespace

DILocation* location_of(const Instruction& instruction, const Program& program, llvm::Function& kernel) {
  const auto file_of = [&](Origin origin) {
    return StringRef(program.file_name(instruction.place.source, origin.file));
  };
  // The toolkit's own functions, such as atomicAdd, stand for the line that calls them.
  const bool is_in_toolkit = instruction.inlined_at.line != 0 && file_of(instruction.origin).contains("/include/");
  const Origin origin = is_in_toolkit ? instruction.inlined_at : instruction.origin;
  if (origin.line == 0 || file_of(origin).empty()) return nullptr;
  LLVMContext& context = kernel.getContext();
  return DILocation::get(
      context, origin.line, 0,
      DILexicalBlockFile::get(context, scope_of(kernel), DIFile::get(context, file_of(origin), ""), 0));
}

lower::UserLine user_line(const DILocation* location) {
  if (location == nullptr || location->getLine() == 0) return {};
  return {location->getFilename(), location->getLine(), true};
}

} // namespace spoke::ptx
