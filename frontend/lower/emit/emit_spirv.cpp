// The emitter's frame: types, values, the signature and control flow.
#include "frontend/lower/emit/emit_spirv.hpp"

#include "frontend/lower/emit/emitter.hpp"
#include "spirv/capabilities.hpp"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace spoke::lower {
namespace {

using spirv::ArgumentKind;

std::string name_of(const spirv::Argument& argument) {
  const std::string offset = std::to_string(argument.offset);
  switch (argument.kind) {
  case ArgumentKind::value: return "value_at_" + offset;
  case ArgumentKind::pointer: return "pointer_at_" + offset;
  case ArgumentKind::maybe_pointer: return "word_at_" + offset;
  case ArgumentKind::closure_buffer: return "closure";
  case ArgumentKind::local_memory: return "local_memory";
  case ArgumentKind::group_scratch: return "group_scratch";
  case ArgumentKind::launch_range: return "range_" + offset;
  case ArgumentKind::trap_record: return "trap_record";
  }
  return {};
}

} // namespace

Emitter::Emitter(Function& source, const spirv::Manifest& manifest, const FindUserLine& find_line)
    : source_(source), manifest_(manifest), find_line_(find_line) {}

Id Emitter::scalar_type(const Type* type) {
  if (type->isVoidTy()) return module_.void_type();
  if (type->isIntegerTy(1)) return module_.bool_type();
  const unsigned bits = type->getScalarSizeInBits();
  return type->isIntegerTy() ? module_.int_type(bits) : module_.float_type(bits);
}

Id Emitter::type_of(const Value* value) {
  const Type* type = value->getType();
  return type->isPointerTy() ? pointer_type(type->getPointerAddressSpace(), pointee_of(value)) : scalar_type(type);
}

Id Emitter::value(Value* source) {
  if (auto* constant = dyn_cast<GlobalVariable>(source)) return table_start(*constant);
  if (!isa<Constant>(source)) return ids_.at(source);
  // Undefined values are zero, so that the driver's optimiser concludes nothing from them.
  if (source->getType()->isPointerTy()) return module_.null(type_of(source));
  std::uint64_t bits = 0;
  if (const auto* integer = dyn_cast<ConstantInt>(source)) bits = integer->getZExtValue();
  if (const auto* real = dyn_cast<ConstantFP>(source)) bits = real->getValue().bitcastToAPInt().getZExtValue();
  return source->getType()->isIntegerTy(1) ? module_.boolean(bits != 0) : module_.constant(type_of(source), bits);
}

void Emitter::declare_kernel() {
  const std::vector<CallInst*> calls = all_of_kind<CallInst>(source_);
  std::vector<Id> types;
  for (const spirv::Argument& argument : manifest_.arguments) {
    const CallInst* read = *find_if(
        calls, [&](const CallInst* call) { return argument_of(*call) && is_same_slot(*argument_of(*call), argument); });
    // A driver may align local memory no further than its type asks.
    types.push_back(is_local(argument.kind) ? pointer_type(local_space, Type::getInt64Ty(source_.getContext()))
                                            : type_of(read));
  }
  function_ = &module_.add_function(module_.void_type(), types);
  for (auto [i, argument] : enumerate(manifest_.arguments)) module_.names[function_->parameter(i)] = name_of(argument);

  spirv::EntryPoint entry{function_->id, manifest_.symbol, {{spv::ExecutionMode::ContractionOff}}};
  if (const auto [x, y, z] = manifest_.required_group_size; x != 0)
    entry.modes.push_back({spv::ExecutionMode::LocalSize, {x, y, z}});
  module_.entry_points.push_back(entry);
}

std::vector<Id> Emitter::external_parameter_types() {
  const Type* byte = Type::getInt8Ty(source_.getContext());
  return {module_.int_type(64),
          pointer_type(private_space, byte),
          module_.int_type(64),
          pointer_type(local_space, byte),
          pointer_type(local_space, byte),
          pointer_type(global_space, Type::getInt32Ty(source_.getContext())),
          pointer_type(global_space, byte)};
}

void Emitter::declare_external() {
  function_ = &module_.add_function(module_.void_type(), external_parameter_types());
  module_.set_linkage(function_->id, manifest_.symbol, spv::LinkageType::Export);
}

Id Emitter::emit_instruction(Instruction& instruction) {
  const auto operand = [&](unsigned index) { return value(instruction.getOperand(index)); };
  if (auto* operation = dyn_cast<BinaryOperator>(&instruction)) return emit_binary(*operation);
  if (auto* comparison = dyn_cast<CmpInst>(&instruction)) return emit_comparison(*comparison);
  if (auto* conversion = dyn_cast<CastInst>(&instruction)) return emit_cast(*conversion);
  if (instruction.isAtomic()) return emit_atomic(instruction);
  switch (instruction.getOpcode()) {
  case Instruction::Load:
  case Instruction::Store: return emit_access(instruction);
  case Instruction::Alloca: return emit_variable(cast<AllocaInst>(instruction));
  case Instruction::GetElementPtr: return emit_offset(cast<GetElementPtrInst>(instruction));
  case Instruction::Call: return emit_builtin(cast<CallInst>(instruction));
  case Instruction::PHI: return code_.emit(Op::OpPhi, type_of(&instruction), {});
  case Instruction::Freeze: return value_as(instruction.getOperand(0), type_of(&instruction));
  case Instruction::FNeg: return code_.emit(Op::OpFNegate, type_of(&instruction), {operand(0)});
  case Instruction::Select: {
    const Id type = type_of(&instruction);
    return code_.emit(
        Op::OpSelect, type,
        {operand(0), value_as(instruction.getOperand(1), type), value_as(instruction.getOperand(2), type)});
  }
  case Instruction::ExtractValue: {
    // Of a compare-exchange, whose id is the value that it found.
    if (cast<ExtractValueInst>(instruction).getIndices()[0] == 0) return operand(0);
    Value* expected = cast<AtomicCmpXchgInst>(instruction.getOperand(0))->getCompareOperand();
    return code_.emit(Op::OpIEqual, module_.bool_type(), {operand(0), value(expected)});
  }
  default: throw InternalError("the emitter has no case for", instruction);
  }
}

void Emitter::emit_terminator(Instruction& terminator) {
  if (isa<ReturnInst, UnreachableInst>(terminator)) return code_.emit_void(Op::OpReturn);
  const auto* branch = dyn_cast<BranchInst>(&terminator);
  if (!branch) throw InternalError("the emitter has no case for", terminator);
  BasicBlock* here = terminator.getParent();
  const SmallSetVector<BasicBlock*, 2> targets(succ_begin(here), succ_end(here));
  for (BasicBlock* target : targets)
    for (const PHINode& phi : target->phis()) {
      const Id incoming = value_as(phi.getIncomingValueForBlock(here), type_of(&phi));
      append_range(phi_operands_[&phi], spirv::Operands{incoming, ids_[here]});
    }
  if (targets.size() == 1) return code_.branch(ids_[targets[0]]);
  code_.branch(value(branch->getCondition()), ids_[targets[0]], ids_[targets[1]]);
}

/// An access that the optimiser has moved or merged has no line, so it takes that of the nearest related instruction.
void Emitter::move_to_line_of(const Instruction& instruction) {
  constexpr std::size_t most_related = 16;
  SmallSetVector<const Instruction*, most_related> related;
  related.insert(&instruction);
  const auto relate = [&](const Value* other) {
    if (const auto* known = dyn_cast<Instruction>(other)) related.insert(known);
  };
  for (std::size_t i = 0; i < std::min(related.size(), most_related); ++i) {
    const Instruction& next = *related[i];
    if (const UserLine place = find_line_(next.getDebugLoc().get()); place.is_exact) {
      Id& file = files_[place.file];
      if (!file) file = module_.string(place.file);
      code_.line = {file, place.line};
      return;
    }
    if (isa<LoadInst>(instruction)) for_each(next.users(), relate);
    if (isa<StoreInst>(instruction)) for_each(next.operand_values(), relate);
  }
}

void Emitter::emit_block(BasicBlock& block) {
  code_.move_to(function_->add_block(ids_[&block]));
  for (Instruction& instruction : block) {
    move_to_line_of(instruction);
    if (instruction.isTerminator()) return emit_terminator(instruction);
    const Id result = emit_instruction(instruction);
    ids_[&instruction] = result;
  }
}

spirv::Module Emitter::run(GlobalVariable* constant_arena) {
  choose_pointees();
  manifest_.is_kernel ? declare_kernel() : declare_external();
  if (constant_arena) table(*constant_arena);

  const ReversePostOrderTraversal<Function*> order(&source_);
  for (const BasicBlock* block : order) ids_[block] = module_.new_id();
  for (BasicBlock* block : order) emit_block(*block);
  for (auto [source, emitted] : zip(order, function_->blocks))
    for (auto [phi, instruction] : zip(source->phis(), emitted.instructions))
      instruction.operands = phi_operands_[&phi];

  spirv::declare_capabilities(module_);
  return std::move(module_);
}

spirv::Module emit_spirv(Function& function, const spirv::Manifest& manifest, GlobalVariable* constant_arena,
                         const FindUserLine& find_line) {
  return Emitter(function, manifest, find_line).run(constant_arena);
}

} // namespace spoke::lower
