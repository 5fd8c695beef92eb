// Classifies instructions and replaces ids in them.
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {

ValueTypes::ValueTypes(const Module& module, const Function& function) : module_(module) {
  for (const Instruction& parameter : function.parameters) local_[parameter.result] = parameter.type;
  for (const Block& block : function.blocks)
    for (const Instruction& instruction : block.instructions)
      if (instruction.result) local_[instruction.result] = instruction.type;
}

Id ValueTypes::of(Id value) const {
  const auto found = local_.find(value);
  return found != local_.end() ? found->second : module_.global(value).type;
}

bool is_atomic(Op op) {
  return (op >= Op::OpAtomicLoad && op <= Op::OpAtomicXor) || op == Op::OpAtomicFAddEXT || op == Op::OpAtomicFMinEXT ||
         op == Op::OpAtomicFMaxEXT;
}

bool is_opencl_12_atomic(const Module& module, const Instruction& atomic) {
  const bool compares = atomic.op == Op::OpAtomicCompareExchange || atomic.op == Op::OpAtomicCompareExchangeWeak;
  return atomic.op != Op::OpAtomicLoad && atomic.op != Op::OpAtomicStore &&
         scope_of(module, atomic.id(1)) != spv::Scope::CrossDevice && is_relaxed(module, atomic.id(2)) &&
         (!compares || is_relaxed(module, atomic.id(3)));
}

bool is_relaxed(const Module& module, Id semantics) {
  using enum spv::MemorySemanticsMask;
  const auto orders = static_cast<Word>(Acquire | Release | AcquireRelease | SequentiallyConsistent);
  return (module.constant_bits(semantics).value_or(orders) & orders) == 0;
}

bool is_shuffle(Op op) { return op == Op::OpGroupNonUniformShuffle || op == Op::OpGroupNonUniformShuffleXor; }

bool is_group_operation(Op op) {
  return (op >= Op::OpGroupAsyncCopy && op <= Op::OpGroupSMax) ||
         (op >= Op::OpGroupNonUniformElect && op <= Op::OpGroupNonUniformQuadSwap);
}

spv::Scope scope_of(const Module& module, Id scope) {
  const auto bits = module.constant_bits(scope);
  return bits ? spv::Scope{static_cast<Word>(*bits)} : spv::Scope::CrossDevice;
}

bool leaves_work_group(spv::Scope scope) { return scope == spv::Scope::Device || scope == spv::Scope::CrossDevice; }

bool is_pure(const Instruction& instruction, const Module& module, const ValueTypes& types) {
  using enum Op;
  const Op op = instruction.op;
  const auto within = [op](Op first, Op last) { return op >= first && op <= last; };
  if (op == OpLoad) return module.storage(types.of(instruction.id(0))) == spv::StorageClass::Input;
  if (op == OpExtInst)
    return std::none_of(instruction.operands.begin() + 2, instruction.operands.end(), [&](const Operand& operand) {
      return operand.is_id && module.is_pointer(types.of(operand.id()));
    });
  return within(OpAccessChain, OpInBoundsPtrAccessChain) || within(OpVectorExtractDynamic, OpCopyObject) ||
         within(OpConvertFToU, OpBitCount) || within(OpPtrEqual, OpPtrDiff) || op == OpUndef || op == OpExpectKHR;
}

bool is_volatile(const Instruction& instruction) {
  const auto mask = std::ranges::find(instruction.operands, false, &Operand::is_id);
  return mask != instruction.operands.end() && (mask->word & static_cast<Word>(spv::MemoryAccessMask::Volatile)) != 0;
}

void remap(Instruction& instruction, const IdMap& map) {
  const auto mapped = [&](Id id) {
    const auto found = map.find(id);
    return found == map.end() ? id : found->second;
  };
  instruction.type = mapped(instruction.type);
  instruction.result = mapped(instruction.result);
  instruction.line.file = mapped(instruction.line.file);
  for (Operand& operand : instruction.operands)
    if (operand.is_id) operand = mapped(operand.id());
}

void replace_uses(Function& function, const IdMap& replacements) {
  if (replacements.empty()) return;
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      for (Operand& operand : instruction.operands) {
        if (!operand.is_id) continue;
        for (auto next = replacements.find(operand.id()); next != replacements.end();
             next = replacements.find(operand.id()))
          operand = next->second;
      }
    }
  }
}

void rename_predecessor(Block& block, Id from, Id to) {
  for (Instruction& phi : block.instructions) {
    if (phi.op != Op::OpPhi) break;
    std::ranges::replace(phi.operands, Operand(from), Operand(to));
  }
}

} // namespace spoke::spirv
