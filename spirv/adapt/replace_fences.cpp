// Does without fences where the hardware needs none beside atomics, so that only the compiler must be held back.
#include "spirv/adapt/steps.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;

bool is_shared_access(const Instruction& instruction, const Module& module, const ValueTypes& types) {
  if (instruction.op == OpCopyMemory || instruction.op == OpCopyMemorySized) return true;
  if (instruction.op != OpLoad && instruction.op != OpStore) return false;
  const spv::StorageClass storage = module.storage(types.of(instruction.id(0)));
  return storage == spv::StorageClass::CrossWorkgroup || storage == spv::StorageClass::Workgroup;
}

void make_volatile(Instruction& access) {
  const auto mask = std::ranges::find(access.operands, false, &Operand::is_id);
  if (mask == access.operands.end())
    access.operands.emplace_back(spv::MemoryAccessMask::Volatile);
  else
    mask->word |= static_cast<Word>(spv::MemoryAccessMask::Volatile);
}

} // namespace

void replace_fences(Module& module, const Target& target) {
  if (!target.broken_fences) return;
  for (Function& function : module.functions) {
    std::size_t fences = 0;
    for (Block& block : function.blocks)
      fences += std::erase_if(block.instructions, [](const Instruction& each) { return each.op == OpMemoryBarrier; });
    if (fences == 0) continue;
    const ValueTypes types(module, function);
    for (Block& block : function.blocks)
      for (Instruction& instruction : block.instructions)
        if (is_shared_access(instruction, module, types)) make_volatile(instruction);
  }
}

} // namespace spoke::spirv
