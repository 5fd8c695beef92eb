// Writes integer intrinsics with plain operations of any width, which legalise_integers then narrows.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

using namespace llvm;

namespace spoke::lower {
namespace {

unsigned width_of(const Value* value) { return value->getType()->getIntegerBitWidth(); }

bool is_wide(const Type* type) { return type->isIntegerTy() && type->getIntegerBitWidth() > 64; }

class Expander {
public:
  explicit Expander(Instruction& position) : b_(&position) {}

  Value* intrinsic(IntrinsicInst& call) {
    Value* x = call.arg_empty() ? nullptr : call.getArgOperand(0);
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&call))
      return b_.CreateSelect(b_.CreateICmp(extreme->getPredicate(), x, extreme->getRHS()), x, extreme->getRHS());
    if (const auto* order = dyn_cast<CmpIntrinsic>(&call))
      return b_.CreateSub(b_.CreateZExt(b_.CreateICmp(order->getGTPredicate(), x, order->getRHS()), call.getType()),
                          b_.CreateZExt(b_.CreateICmp(order->getLTPredicate(), x, order->getRHS()), call.getType()));
    if (const auto* checked = dyn_cast<BinaryOpIntrinsic>(&call)) return checked_arithmetic(*checked);
    switch (call.getIntrinsicID()) {
    case Intrinsic::abs: return magnitude(x);
    case Intrinsic::ctpop: return count_ones(x);
    case Intrinsic::ctlz: return count_leading_zeros(x);
    case Intrinsic::cttz: return count_ones(b_.CreateAnd(b_.CreateNot(x), b_.CreateSub(x, like(x, 1))));
    case Intrinsic::bswap: return reverse(x, 8);
    case Intrinsic::bitreverse: return reverse(x, 1);
    case Intrinsic::fshl:
    case Intrinsic::fshr: return funnel_shift(call);
    case Intrinsic::ptrmask:
      return b_.CreatePtrAdd(
          x, b_.CreateNeg(b_.CreateAnd(b_.CreatePtrToInt(x, b_.getInt64Ty()), b_.CreateNot(call.getArgOperand(1)))));
    default: return nullptr;
    }
  }

  // Keeps the top 64 bits, the last of them sticky, so that the one rounding is the right one.
  Value* wide_to_float(Value* x, Type* type, bool is_signed) {
    Value* positive = is_signed ? magnitude(x) : x;
    Value* used = b_.CreateSub(like(x, width_of(x)), count_leading_zeros(positive));
    Value* shift = b_.CreateSelect(b_.CreateICmpUGT(used, like(x, 64)), b_.CreateSub(used, like(x, 64)), like(x, 0));
    Value* top = b_.CreateLShr(positive, shift);
    Value* sticky = b_.CreateZExt(b_.CreateICmpNE(b_.CreateShl(top, shift), positive), b_.getInt64Ty());
    Value* rounded = b_.CreateUIToFP(b_.CreateOr(b_.CreateTrunc(top, b_.getInt64Ty()), sticky), type);
    Value* scaled = call_builtin(b_, "ocl.ldexp", type, {rounded, b_.CreateTrunc(shift, b_.getInt32Ty())});
    return is_signed ? b_.CreateSelect(b_.CreateIsNeg(x), b_.CreateFNeg(scaled), scaled) : scaled;
  }

  Value* float_to_wide(Value* number, Type* type) {
    const fltSemantics& format = number->getType()->getFltSemantics();
    const unsigned fraction_bits = APFloat::semanticsPrecision(format) - 1;
    Value* bits = b_.CreateBitCast(number, b_.getIntNTy(number->getType()->getScalarSizeInBits()));
    Value* unsigned_bits = b_.CreateZExtOrTrunc(b_.CreateAnd(bits, APInt::getSignedMaxValue(width_of(bits))), type);
    Value* one = like(unsigned_bits, std::uint64_t{1} << fraction_bits);
    Value* mantissa = b_.CreateOr(b_.CreateAnd(unsigned_bits, b_.CreateSub(one, like(one, 1))), one);
    Value* exponent =
        b_.CreateSub(b_.CreateLShr(unsigned_bits, fraction_bits), like(one, APFloat::semanticsMaxExponent(format)));
    Value* shift = b_.CreateSub(exponent, like(one, fraction_bits));
    Value* whole = b_.CreateSelect(b_.CreateIsNeg(shift), b_.CreateLShr(mantissa, b_.CreateNeg(shift)),
                                   b_.CreateShl(mantissa, shift));
    whole = b_.CreateSelect(b_.CreateIsNeg(exponent), like(one, 0), whole);
    return b_.CreateSelect(b_.CreateIsNeg(bits), b_.CreateNeg(whole), whole);
  }

private:
  Constant* like(const Value* model, std::uint64_t number) {
    return b_.getInt(APInt(64, number).zextOrTrunc(width_of(model)));
  }

  Value* magnitude(Value* x) { return b_.CreateSelect(b_.CreateIsNeg(x), b_.CreateNeg(x), x); }

  Value* word(Value* x, unsigned first_bit) {
    return b_.CreateZExtOrTrunc(first_bit ? b_.CreateLShr(x, first_bit) : x, b_.getInt64Ty());
  }

  Value* count_ones(Value* x) {
    if (is_legal_width(width_of(x))) return call_builtin(b_, "ocl.popcount", x->getType(), x);
    Value* count = b_.getInt64(0);
    for (unsigned bit = 0; bit < width_of(x); bit += 64) count = b_.CreateAdd(count, count_ones(word(x, bit)));
    return b_.CreateZExtOrTrunc(count, x->getType());
  }

  Value* count_leading_zeros(Value* x) {
    if (is_legal_width(width_of(x))) return call_builtin(b_, "ocl.clz", x->getType(), x);
    Value* count = b_.getInt64(width_of(x));
    for (unsigned bit = 0; bit < width_of(x); bit += 64) {
      Value* part = word(x, bit);
      Value* here = b_.CreateAdd(count_leading_zeros(part), b_.getInt64(std::uint64_t{width_of(x)} - bit - 64));
      count = b_.CreateSelect(b_.CreateIsNull(part), count, here);
    }
    return b_.CreateZExtOrTrunc(count, x->getType());
  }

  Value* reverse(Value* x, unsigned unit) {
    const unsigned width = width_of(x);
    if (has_single_bit(width)) {
      for (unsigned step = unit; step < width; step *= 2) {
        const APInt low = APInt::getSplat(width, APInt::getLowBitsSet(2 * step, step));
        x = b_.CreateOr(b_.CreateShl(b_.CreateAnd(x, low), step), b_.CreateAnd(b_.CreateLShr(x, step), low));
      }
      return x;
    }
    const unsigned padded = bit_ceil(width);
    return b_.CreateTrunc(b_.CreateLShr(reverse(b_.CreateZExt(x, b_.getIntNTy(padded)), unit), padded - width),
                          x->getType());
  }

  // Shifts in two steps, so that no count reaches the width.
  Value* funnel_shift(IntrinsicInst& call) {
    Value* high = call.getArgOperand(0);
    Value* low = call.getArgOperand(1);
    const bool left = call.getIntrinsicID() == Intrinsic::fshl;
    if (width_of(high) == 1) return left ? high : low;
    Value* count = b_.CreateURem(call.getArgOperand(2), like(high, width_of(high)));
    Value* rest = b_.CreateSub(like(high, width_of(high) - 1), count);
    return left ? b_.CreateOr(b_.CreateShl(high, count), b_.CreateLShr(b_.CreateLShr(low, 1), rest))
                : b_.CreateOr(b_.CreateShl(b_.CreateShl(high, 1), rest), b_.CreateLShr(low, count));
  }

  Value* overflowed(const BinaryOpIntrinsic& call, Value* wrapped) {
    Value* x = call.getLHS();
    Value* y = call.getRHS();
    if (call.getBinaryOp() == Instruction::Mul) {
      const auto widen = [&](Value* v) { return b_.CreateIntCast(v, b_.getIntNTy(2 * width_of(x)), call.isSigned()); };
      return b_.CreateICmpNE(b_.CreateMul(widen(x), widen(y)), widen(wrapped));
    }
    const bool adds = call.getBinaryOp() == Instruction::Add;
    if (!call.isSigned()) return adds ? b_.CreateICmpULT(wrapped, x) : b_.CreateICmpULT(x, y);
    return b_.CreateIsNeg(b_.CreateAnd(b_.CreateXor(x, wrapped), b_.CreateXor(y, adds ? wrapped : x)));
  }

  Value* checked_arithmetic(const BinaryOpIntrinsic& call) {
    Value* wrapped = b_.CreateBinOp(call.getBinaryOp(), call.getLHS(), call.getRHS());
    Value* overflow = overflowed(call, wrapped);
    if (isa<WithOverflowInst>(call)) return build_pair(b_, wrapped, overflow);
    const unsigned width = width_of(wrapped);
    Value* limit = b_.getInt(call.getBinaryOp() == Instruction::Add ? APInt::getMaxValue(width) : APInt(width, 0));
    if (call.isSigned())
      limit = b_.CreateSelect(b_.CreateIsNeg(call.getLHS()), b_.getInt(APInt::getSignedMinValue(width)),
                              b_.getInt(APInt::getSignedMaxValue(width)));
    return b_.CreateSelect(overflow, limit, wrapped);
  }

  IRBuilder<> b_;
};

bool is_only_a_hint(const IntrinsicInst& call) {
  return call.isAssumeLikeIntrinsic() ||
         is_contained({Intrinsic::prefetch, Intrinsic::donothing, Intrinsic::fake_use}, call.getIntrinsicID());
}

void expand_wide_divisions(Function& function) {
  for (BinaryOperator* operation : all_of_kind<BinaryOperator>(function)) {
    if (!operation->isIntDivRem() || !is_wide(operation->getType())) continue;
    if (operation->getOpcode() == Instruction::UDiv || operation->getOpcode() == Instruction::SDiv)
      expandDivision(operation);
    else
      expandRemainder(operation);
  }
}

void expand_intrinsics(Function& function) {
  for (IntrinsicInst* call : all_of_kind<IntrinsicInst>(function)) {
    if (Value* expanded = Expander(*call).intrinsic(*call))
      replace_and_erase(*call, expanded);
    else if (is_contained({Intrinsic::ptr_annotation, Intrinsic::annotation, Intrinsic::launder_invariant_group,
                           Intrinsic::strip_invariant_group},
                          call->getIntrinsicID()))
      replace_and_erase(*call, call->getArgOperand(0));
    else if (is_only_a_hint(*call))
      replace_and_erase(*call, call->use_empty() ? nullptr : PoisonValue::get(call->getType()));
  }
}

} // namespace

void expand_integer_intrinsics(Function& function) {
  // A wide rotate makes a division, and a wide division counts leading zeros.
  expand_intrinsics(function);
  expand_wide_divisions(function);
  expand_intrinsics(function);
  for (CastInst* cast : all_of_kind<CastInst>(function)) {
    if (isa<SIToFPInst, UIToFPInst>(cast) && is_wide(cast->getSrcTy()))
      replace_and_erase(*cast,
                        Expander(*cast).wide_to_float(cast->getOperand(0), cast->getType(), isa<SIToFPInst>(cast)));
    else if (isa<FPToSIInst, FPToUIInst>(cast) && is_wide(cast->getDestTy()))
      replace_and_erase(*cast, Expander(*cast).float_to_wide(cast->getOperand(0), cast->getType()));
  }
  for (ExtractValueInst* extract : all_of_kind<ExtractValueInst>(function))
    if (Value* part = FindInsertedValue(extract->getAggregateOperand(), extract->getIndices()))
      replace_and_erase(*extract, part);
  const std::vector<InsertValueInst*> pairs = all_of_kind<InsertValueInst>(function);
  for (InsertValueInst* pair : reverse(pairs))
    if (pair->use_empty()) pair->eraseFromParent();
}

} // namespace spoke::lower
