// Rewrites integers of odd widths, which struct passing, bit-fields and __int128 make, on 64-bit limbs.
#include "frontend/lower/ir.hpp"
#include "frontend/lower/limbs.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Analysis/InstSimplifyFolder.h>

using namespace llvm;

namespace spoke::lower {
namespace {

bool is_odd(const Type* type) {
  return type->isIntegerTy() && !type->isIntegerTy(1) && !is_legal_width(type->getIntegerBitWidth());
}

bool needs_rewriting(const Instruction& instruction) {
  const auto any_type = [&](auto predicate) {
    return predicate(instruction.getType()) ||
           any_of(instruction.operands(), [&](const Value* operand) { return predicate(operand->getType()); });
  };
  if (any_type(is_odd)) return true;
  if (!any_type([](const Type* type) { return type->isIntegerTy(1); })) return false;
  // In SPIR-V a boolean is not a number and has no size.
  if (const auto* comparison = dyn_cast<ICmpInst>(&instruction))
    return comparison->isRelational() && comparison->getOperand(0)->getType()->isIntegerTy(1);
  return (instruction.isBinaryOp() && !instruction.isBitwiseLogicOp()) ||
         isa<LoadInst, StoreInst, SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst, GetElementPtrInst, IntToPtrInst,
             PtrToIntInst>(instruction);
}

class Legaliser {
public:
  explicit Legaliser(Function& function)
      : function_(function), builder_(function.getContext(), InstSimplifyFolder(function.getDataLayout())),
        arithmetic_(builder_) {}

  void run() {
    std::vector<Instruction*> replaced;
    // The folder looks through phis, so the real ones are made only when all their operands exist.
    std::vector<std::pair<PHINode*, Limbs>> phis;
    for (Instruction* instruction : all_of_kind(function_)) {
      if (!needs_rewriting(*instruction)) continue;
      builder_.SetInsertPoint(instruction);
      if (auto* phi = dyn_cast<PHINode>(instruction)) {
        phis.emplace_back(phi, placeholders_for(*phi));
      } else if (isa<GetElementPtrInst>(instruction)) {
        for (Use& index : drop_begin(instruction->operands()))
          if (is_odd(index->getType()) || index->getType()->isIntegerTy(1)) index.set(as_word(index.get(), true));
        continue;
      } else {
        rewrite(*instruction);
      }
      replaced.push_back(instruction);
    }
    for (auto& [phi, placeholders] : phis) complete(*phi, placeholders);
    for (auto [placeholder, word] : resolved_) replace_and_erase(*placeholder, word);
    erase_all(replaced);
  }

private:
  Limbs limbs_of(Value* value) {
    const unsigned width = value->getType()->getIntegerBitWidth();
    if (isa<UndefValue>(value)) value = builder_.getIntN(width, 0);
    if (const auto* constant = dyn_cast<ConstantInt>(value)) {
      Limbs limbs{{}, width};
      for (unsigned i = 0; i < limb_count(width); ++i)
        limbs.words.push_back(builder_.getInt64(constant->getValue().getRawData()[i]));
      return limbs;
    }
    if (!is_odd(value->getType())) return {{builder_.CreateZExt(value, builder_.getInt64Ty())}, width};
    const auto found = limbs_.find(value);
    if (found == limbs_.end()) throw InternalError("an odd integer with no definition", *builder_.GetInsertPoint());
    return found->second;
  }

  Value* as_word(Value* value, bool is_signed) { return arithmetic_.resize(limbs_of(value), 64, is_signed).words[0]; }

  void define(Instruction& instruction, Limbs limbs) {
    if (is_odd(instruction.getType()))
      limbs_[&instruction] = std::move(limbs);
    else
      instruction.replaceAllUsesWith(builder_.CreateTrunc(limbs.words[0], instruction.getType()));
  }

  void define_from_word(Instruction& instruction, Value* word) {
    define(instruction, arithmetic_.resize({{word}, 64}, instruction.getType()->getIntegerBitWidth(), false));
  }

  Limbs placeholders_for(PHINode& phi) {
    Limbs limbs{{}, phi.getType()->getIntegerBitWidth()};
    builder_.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
    for (unsigned i = 0; i < limb_count(limbs.width); ++i)
      limbs.words.push_back(builder_.CreateLoad(builder_.getInt64Ty(), PoisonValue::get(builder_.getPtrTy())));
    return limbs_[&phi] = limbs;
  }

  void complete(PHINode& phi, const Limbs& placeholders) {
    builder_.SetInsertPoint(&phi);
    for (auto [i, placeholder] : enumerate(placeholders.words)) {
      PHINode* word = builder_.CreatePHI(builder_.getInt64Ty(), phi.getNumIncomingValues());
      for (auto [value, block] : zip(phi.incoming_values(), phi.blocks()))
        word->addIncoming(limbs_of(value.get()).words[i], block);
      resolved_.emplace_back(cast<Instruction>(placeholder), word);
    }
  }

  void rewrite(Instruction& instruction) {
    Value* first = instruction.getOperand(0);
    Type* type = instruction.getType();
    const unsigned opcode = instruction.getOpcode();
    if (const auto* binary = dyn_cast<BinaryOperator>(&instruction)) {
      const Limbs left = limbs_of(first);
      return define(instruction, arithmetic_.binary(binary->getOpcode(), left, limbs_of(binary->getOperand(1))));
    }
    switch (opcode) {
    case Instruction::ICmp: {
      const Limbs left = limbs_of(first);
      return instruction.replaceAllUsesWith(
          arithmetic_.compare(cast<ICmpInst>(instruction).getPredicate(), left, limbs_of(instruction.getOperand(1))));
    }
    case Instruction::Select: {
      Limbs chosen = limbs_of(instruction.getOperand(1));
      for (auto [word, other] : zip(chosen.words, limbs_of(instruction.getOperand(2)).words))
        word = builder_.CreateSelect(first, word, other);
      return define(instruction, chosen);
    }
    case Instruction::Freeze: {
      Limbs frozen = limbs_of(first);
      for (Value*& word : frozen.words) word = builder_.CreateFreeze(word);
      return define(instruction, arithmetic_.resize(frozen, frozen.width, false));
    }
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
      return define(instruction,
                    arithmetic_.resize(limbs_of(first), type->getIntegerBitWidth(), opcode == Instruction::SExt));
    case Instruction::SIToFP:
    case Instruction::UIToFP:
    case Instruction::IntToPtr:
      return instruction.replaceAllUsesWith(builder_.CreateCast(cast<CastInst>(instruction).getOpcode(),
                                                                as_word(first, opcode == Instruction::SIToFP), type));
    case Instruction::FPToSI:
    case Instruction::FPToUI:
    case Instruction::PtrToInt:
      return define_from_word(
          instruction, builder_.CreateCast(cast<CastInst>(instruction).getOpcode(), first, builder_.getInt64Ty()));
    case Instruction::Load:
    case Instruction::Store: return access(instruction);
    default: throw InternalError("an odd integer in an unexpected place", instruction);
    }
  }

  // Touches exactly the value's bytes, since a neighbour may belong to another work-item.
  void access(Instruction& instruction) {
    const bool stores = isa<StoreInst>(instruction);
    const unsigned width = accessed_type(instruction)->getIntegerBitWidth();
    Limbs limbs = limbs_of(stores ? instruction.getOperand(0) : builder_.getIntN(width, 0));
    const unsigned bytes = (width + 7) / 8;
    for (unsigned done = 0, size = 8; done < bytes; done += size) {
      while (size > bytes - done) size /= 2;
      Type* piece = builder_.getIntNTy(8 * size);
      Value* address = at_offset(builder_, getLoadStorePointerOperand(&instruction), done);
      const Align alignment = commonAlignment(getLoadStoreAlignment(&instruction), done);
      Value*& word = limbs.words[done / 8];
      const unsigned shift = 8 * (done % 8);
      if (stores) {
        builder_.CreateAlignedStore(builder_.CreateTrunc(builder_.CreateLShr(word, shift), piece), address, alignment,
                                    instruction.isVolatile());
      } else {
        Value* loaded = builder_.CreateAlignedLoad(piece, address, alignment, instruction.isVolatile());
        word = builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(loaded, builder_.getInt64Ty()), shift), word);
      }
    }
    if (!stores) define(instruction, arithmetic_.resize({limbs.words, 8 * bytes}, width, false));
  }

  Function& function_;
  IRBuilder<InstSimplifyFolder> builder_;
  LimbArithmetic arithmetic_;
  DenseMap<Value*, Limbs> limbs_;
  std::vector<std::pair<Instruction*, PHINode*>> resolved_;
};

} // namespace

void legalise_integers(Function& function) { Legaliser(function).run(); }

} // namespace spoke::lower
