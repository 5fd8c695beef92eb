// Rebuilds every pointer in its address space. One that may be in several becomes a marked integer, and an access
// through it branches on the mark.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/constant_tables.hpp"
#include "frontend/lower/marked_pointer.hpp"
#include "frontend/lower/passes.hpp"
#include "frontend/lower/pointer_offsets.hpp"
#include "frontend/lower/pointer_spaces.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace spoke::lower {
namespace {

using spirv::ArgumentKind;

constexpr std::uint64_t arena_alignment = 128;

bool is_pointer(const Value* value) { return value->getType()->isPointerTy(); }

bool is_linked(const Root& root) {
  return !root.is_kernel || any_of(instructions(*root.function), [](const Instruction& instruction) {
    return builtin_name(instruction) == "external";
  });
}

// Moves each object that a marked pointer can reach into its arena, and gives the size of the private one.
std::uint32_t fill_arenas(const Root& root, const PointerSpaces& spaces, ConstantTables& constants) {
  SetVector<AllocaInst*> variables;
  for (Instruction& instruction : instructions(*root.function))
    for (const Use& use : instruction.operands()) {
      if (!is_pointer(use.get()) || !spaces.space_of(use.get()) || !spaces.needs_integer(use)) continue;
      for (Value* origin : origins_of(use.get())) {
        if (auto* variable = dyn_cast<AllocaInst>(origin)) variables.insert(variable);
        if (auto* table = dyn_cast<GlobalVariable>(origin)) constants.move_to_arena(table);
        if (const auto argument = argument_of(*origin); argument && argument->kind == ArgumentKind::group_scratch)
          throw InternalError("the address of group scratch memory escapes", instruction);
      }
    }

  std::uint64_t size = 0;
  for (AllocaInst* variable : variables) {
    IRBuilder<> builder(variable);
    size = alignTo(size, variable->getAlign());
    Value* offset = builder.getInt64(size);
    if (!root.is_kernel) offset = builder.CreateAdd(call_builtin(builder, "frame", builder.getInt64Ty()), offset);
    size += std::max<std::uint64_t>(*variable->getAllocationSize(variable->getDataLayout()), 1);
    replace_and_erase(*variable,
                      builder.CreateInBoundsPtrAdd(call_builtin(builder, "private_arena", builder.getPtrTy()), offset));
  }
  return alignTo(size, arena_alignment);
}

class Rewriter {
public:
  Rewriter(const Root& root, const PointerSpaces& spaces, const ConstantTables& constants, std::uint32_t arena_bytes)
      : root_(root), spaces_(spaces), constants_(constants), arena_bytes_(arena_bytes), is_linked_(is_linked(root)),
        b_(root.function->getContext()) {}

  void run() {
    std::vector<Instruction*> replaced;
    for (Instruction* instruction : all_of_kind(*root_.function)) {
      const auto* call = dyn_cast<CallInst>(instruction);
      if (isa<AllocaInst>(instruction)) continue;
      if (!is_pointer(instruction) && none_of(call ? call->args() : instruction->operands(), is_pointer)) continue;
      b_.SetInsertPoint(instruction);
      Value* result = rewrite(*instruction);
      if (is_pointer(instruction))
        rewritten_[instruction] = result;
      else if (!instruction->use_empty())
        instruction->replaceAllUsesWith(result);
      replaced.push_back(instruction);
    }
    for (Instruction* instruction : replaced)
      if (auto* phi = dyn_cast<PHINode>(instruction)) complete(*phi);
    erase_all(replaced);
    // A work-item's own memory is shared with no other.
    for (Instruction* atomic : private_atomics_) make_plain(*atomic);
  }

private:
  Type* type_for(const Value* pointer) {
    const auto space = spaces_.space_of(pointer);
    return space ? static_cast<Type*>(b_.getPtrTy(*space)) : b_.getInt64Ty();
  }

  Value* current(Value* pointer) {
    if (auto* table = dyn_cast<GlobalVariable>(pointer)) return constants_.address_of(table);
    if (isa<Constant>(pointer)) return Constant::getNullValue(type_for(pointer));
    return isa<AllocaInst>(pointer) ? pointer : rewritten_.lookup(pointer);
  }

  Value* base_of(Space space) {
    if (space == local_space) return call_argument(b_, b_.getPtrTy(space), ArgumentKind::local_memory);
    return space == private_space ? call_builtin(b_, "private_arena", b_.getPtrTy(space))
                                  : static_cast<Value*>(constants_.arena());
  }

  std::uint64_t mark_of(Space space) const {
    return space == local_space ? local_mark : space == private_space ? private_mark : constants_.arena_mark();
  }

  Value* as_integer(Value* pointer) {
    const auto space = spaces_.space_of(pointer);
    if (!space) return current(pointer);
    if (space == global_space) return b_.CreatePtrToInt(current(pointer), b_.getInt64Ty());
    return b_.CreateAdd(offsets_.of(pointer), b_.getInt64(mark_of(*space)));
  }

  Value* as_pointer(Value* marked, Space space) {
    if (space == global_space) return b_.CreateIntToPtr(marked, b_.getPtrTy(space));
    if (space != constant_space || !is_linked_)
      return b_.CreatePtrAdd(base_of(space), b_.CreateSub(marked, b_.getInt64(mark_of(space))));
    Value* tag = b_.CreateAnd(b_.CreateTrunc(b_.CreateLShr(marked, tag_shift), b_.getInt32Ty()), tag_mask);
    return b_.CreatePtrAdd(call_builtin(b_, "constant_arena", b_.getPtrTy(space), tag),
                           b_.CreateAnd(marked, maskTrailingOnes<std::uint64_t>(tag_shift)));
  }

  Value* has_mark(Value* marked, Space space) {
    return b_.CreateICmpEQ(b_.CreateLShr(marked, mark_shift), b_.getInt64(mark_of(space) >> mark_shift));
  }

  Value* operand_for(const Use& use) {
    if (!is_pointer(use.get())) return use.get();
    if (spaces_.needs_integer(use)) return as_integer(use.get());
    const User* user = use.getUser();
    // An undefined operand has no space of its own.
    if (derives_pointer(*user) && spaces_.space_of(use.get()) != spaces_.space_of(user))
      return PoisonValue::get(type_for(user));
    return current(use.get());
  }

  Value* from_integer(Value* integer, const Instruction& pointer) {
    return spaces_.space_of(&pointer) ? as_pointer(integer, global_space) : integer;
  }

  void complete(PHINode& old) {
    auto* phi = cast<PHINode>(rewritten_[&old]);
    for (const Use& incoming : old.incoming_values()) {
      BasicBlock* source = old.getIncomingBlock(incoming);
      b_.SetInsertPoint(source->getTerminator());
      phi->addIncoming(
          phi->getBasicBlockIndex(source) < 0 ? operand_for(incoming) : phi->getIncomingValueForBlock(source), source);
    }
  }

  Value* rewrite(Instruction& old) {
    const auto operand = [&](unsigned index) { return operand_for(old.getOperandUse(index)); };
    if (address_operand(old) >= 0) {
      Value* result = access(old);
      return is_pointer(&old) ? from_integer(result, old) : result;
    }
    switch (old.getOpcode()) {
    case Instruction::PHI: return b_.CreatePHI(type_for(&old), old.getNumOperands(), old.getName());
    case Instruction::Freeze: return operand(0);
    case Instruction::Select: {
      Value* chosen = operand(1);
      return b_.CreateSelect(old.getOperand(0), chosen, operand(2));
    }
    case Instruction::ICmp: {
      Value* left = operand(0);
      return b_.CreateICmp(cast<ICmpInst>(old).getPredicate(), left, operand(1));
    }
    case Instruction::GetElementPtr: return offset(cast<GetElementPtrInst>(old), operand(0));
    case Instruction::PtrToAddr:
    case Instruction::PtrToInt: return b_.CreateTrunc(as_integer(old.getOperand(0)), old.getType());
    case Instruction::IntToPtr: return from_integer(b_.CreateZExt(old.getOperand(0), b_.getInt64Ty()), old);
    case Instruction::Call: return call(cast<CallInst>(old));
    default: throw InternalError("a pointer in an unexpected place", old);
    }
  }

  Value* offset(GetElementPtrInst& old, Value* base) {
    if (!is_pointer(base)) return b_.CreateAdd(base, emitGEPOffset(&b_, old.getDataLayout(), &old, true));
    return b_.CreateGEP(old.getSourceElementType(), base, SmallVector<Value*, 4>(old.indices()), "",
                        old.getNoWrapFlags());
  }

  Value* call(CallInst& old) {
    const StringRef name = builtin_name(old);
    if (name.empty())
      throw Refusal(old,
                    "uses the builtin '" + old.getCalledOperand()->getName().str() + "', which Spoke does not support");
    SmallVector<Value*, 6> operands;
    for (const Use& use : old.args()) operands.push_back(operand_for(use));
    if (name == "external") {
      Value* frame = root_.is_kernel ? static_cast<Value*>(b_.getInt64(0)) : call_builtin(b_, "frame", b_.getInt64Ty());
      operands.append(
          {base_of(private_space), b_.CreateAdd(frame, b_.getInt64(arena_bytes_)), base_of(local_space),
           call_argument(b_, b_.getPtrTy(local_space), ArgumentKind::group_scratch),
           call_argument(b_, b_.getPtrTy(global_space), ArgumentKind::trap_record),
           call_argument(b_, b_.getPtrTy(global_space), ArgumentKind::pointer, root_.closure.hidden_offset)});
    }
    CallInst* replacement = call_builtin(b_, name, is_pointer(&old) ? type_for(&old) : old.getType(), operands);
    if (name == "external") set_note(*replacement, note_of(old));
    return replacement;
  }

  Instruction* copy_of_access(const Instruction& old, ArrayRef<Value*> operands, Value* address) {
    Instruction* copy = old.clone();
    for (auto [i, operand] : enumerate(operands)) copy->setOperand(i, operand);
    copy->setOperand(address_operand(old), address);
    if (is_pointer(&old)) copy->mutateType(b_.getInt64Ty());
    copy->dropUnknownNonDebugMetadata();
    if (copy->isAtomic() && address->getType()->getPointerAddressSpace() == private_space)
      private_atomics_.push_back(copy);
    if (auto* load = dyn_cast<LoadInst>(copy); load && address->getType()->getPointerAddressSpace() == constant_space)
      load->setAtomic(AtomicOrdering::NotAtomic);
    return b_.Insert(copy);
  }

  Value* access(Instruction& old) {
    SmallVector<Value*, 3> operands;
    for (const Use& use : old.operands()) operands.push_back(operand_for(use));
    Value* address = operands[address_operand(old)];
    Spaces reach = spaces_.reach(old.getOperand(address_operand(old)));
    if (!isa<LoadInst>(old)) reach &= ~only(constant_space);
    if (reach == 0) throw Refusal(old, "writes to a constant");
    if (is_pointer(address)) return copy_of_access(old, operands, address);
    Value* result = branch_on_mark(old, operands, reach);
    // Only the old value passes through the branches.
    return isa<AtomicCmpXchgInst>(old) ? build_pair(b_, result, b_.CreateICmpEQ(result, operands[1])) : result;
  }

  Value* branch_on_mark(Instruction& old, ArrayRef<Value*> operands, Spaces reach) {
    Value* marked = operands[address_operand(old)];
    SmallVector<Space, 4> choices;
    // Global has two marks, so it is what is left.
    for (const Space space : {private_space, local_space, constant_space, global_space})
      if (reach & only(space)) choices.push_back(space);
    const auto access_in = [&](Space space) -> Value* {
      Instruction* copy = copy_of_access(old, operands, as_pointer(marked, space));
      return isa<AtomicCmpXchgInst>(copy) ? b_.CreateExtractValue(copy, 0) : copy;
    };
    if (choices.size() == 1) return access_in(choices[0]);

    BasicBlock* test = old.getParent();
    BasicBlock* join = test->splitBasicBlock(&old);
    test->getTerminator()->eraseFromParent();
    SmallVector<std::pair<Value*, BasicBlock*>, 4> results;
    for (const Space space : choices) {
      BasicBlock* taken = test;
      if (space != choices.back()) {
        b_.SetInsertPoint(test);
        taken = BasicBlock::Create(b_.getContext(), "", root_.function, join);
        test = BasicBlock::Create(b_.getContext(), "", root_.function, join);
        b_.CreateCondBr(has_mark(marked, space), taken, test);
      }
      b_.SetInsertPoint(taken);
      results.emplace_back(access_in(space), taken);
      b_.CreateBr(join);
    }
    b_.SetInsertPoint(&old);
    if (isa<StoreInst>(old)) return nullptr;
    PHINode* result = b_.CreatePHI(results[0].first->getType(), results.size());
    for (auto [value, block] : results) result->addIncoming(value, block);
    return result;
  }

  static void make_plain(Instruction& atomic) {
    if (auto* load = dyn_cast<LoadInst>(&atomic))
      load->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto* store = dyn_cast<StoreInst>(&atomic))
      store->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto* update = dyn_cast<AtomicRMWInst>(&atomic))
      lowerAtomicRMWInst(update);
    else
      lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&atomic));
  }

  const Root& root_;
  const PointerSpaces& spaces_;
  const ConstantTables& constants_;
  std::uint32_t arena_bytes_;
  bool is_linked_;
  IRBuilder<> b_;
  PointerOffsets offsets_{constants_};
  DenseMap<Value*, Value*> rewritten_;
  std::vector<Instruction*> private_atomics_;
};

} // namespace

GlobalVariable* assign_address_spaces(const Root& root, spirv::Manifest& manifest) {
  ConstantTables constants(*root.function);
  const Spaces stored = is_linked(root) ? all_spaces : constants.holds_pointers() ? only(constant_space) : 0;
  manifest.private_arena_bytes = fill_arenas(root, PointerSpaces(*root.function, stored), constants);
  constants.lay_out();
  const PointerSpaces spaces(*root.function, stored);
  Rewriter(root, spaces, constants, manifest.private_arena_bytes).run();
  return constants.arena();
}

} // namespace spoke::lower
