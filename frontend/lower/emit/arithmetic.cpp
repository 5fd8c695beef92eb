// Emits arithmetic, comparisons and conversions.
#include "frontend/lower/emit/emitter.hpp"

#include <map>

using namespace llvm;

namespace spoke::lower {
namespace {

const std::map<unsigned, Op> operations{
    {Instruction::Add, Op::OpIAdd},
    {Instruction::Sub, Op::OpISub},
    {Instruction::Mul, Op::OpIMul},
    {Instruction::UDiv, Op::OpUDiv},
    {Instruction::SDiv, Op::OpSDiv},
    {Instruction::URem, Op::OpUMod},
    {Instruction::SRem, Op::OpSRem},
    {Instruction::Shl, Op::OpShiftLeftLogical},
    {Instruction::LShr, Op::OpShiftRightLogical},
    {Instruction::AShr, Op::OpShiftRightArithmetic},
    {Instruction::And, Op::OpBitwiseAnd},
    {Instruction::Or, Op::OpBitwiseOr},
    {Instruction::Xor, Op::OpBitwiseXor},
    {Instruction::FAdd, Op::OpFAdd},
    {Instruction::FSub, Op::OpFSub},
    {Instruction::FMul, Op::OpFMul},
    {Instruction::FDiv, Op::OpFDiv},
    {Instruction::Trunc, Op::OpUConvert},
    {Instruction::ZExt, Op::OpUConvert},
    {Instruction::SExt, Op::OpSConvert},
    {Instruction::FPTrunc, Op::OpFConvert},
    {Instruction::FPExt, Op::OpFConvert},
    {Instruction::FPToUI, Op::OpConvertFToU},
    {Instruction::FPToSI, Op::OpConvertFToS},
    {Instruction::UIToFP, Op::OpConvertUToF},
    {Instruction::SIToFP, Op::OpConvertSToF},
    {Instruction::PtrToInt, Op::OpConvertPtrToU},
    {Instruction::IntToPtr, Op::OpConvertUToPtr},
    {Instruction::BitCast, Op::OpBitcast},
};

const std::map<unsigned, Op> logical_operations{
    {Instruction::And, Op::OpLogicalAnd},
    {Instruction::Or, Op::OpLogicalOr},
    {Instruction::Xor, Op::OpLogicalNotEqual},
};

const std::map<CmpInst::Predicate, Op> comparisons{
    {CmpInst::ICMP_EQ, Op::OpIEqual},
    {CmpInst::ICMP_NE, Op::OpINotEqual},
    {CmpInst::ICMP_UGT, Op::OpUGreaterThan},
    {CmpInst::ICMP_UGE, Op::OpUGreaterThanEqual},
    {CmpInst::ICMP_ULT, Op::OpULessThan},
    {CmpInst::ICMP_ULE, Op::OpULessThanEqual},
    {CmpInst::ICMP_SGT, Op::OpSGreaterThan},
    {CmpInst::ICMP_SGE, Op::OpSGreaterThanEqual},
    {CmpInst::ICMP_SLT, Op::OpSLessThan},
    {CmpInst::ICMP_SLE, Op::OpSLessThanEqual},
    {CmpInst::FCMP_OEQ, Op::OpFOrdEqual},
    {CmpInst::FCMP_ONE, Op::OpFOrdNotEqual},
    {CmpInst::FCMP_OGT, Op::OpFOrdGreaterThan},
    {CmpInst::FCMP_OGE, Op::OpFOrdGreaterThanEqual},
    {CmpInst::FCMP_OLT, Op::OpFOrdLessThan},
    {CmpInst::FCMP_OLE, Op::OpFOrdLessThanEqual},
    {CmpInst::FCMP_ORD, Op::OpOrdered},
    {CmpInst::FCMP_UEQ, Op::OpFUnordEqual},
    {CmpInst::FCMP_UNE, Op::OpFUnordNotEqual},
    {CmpInst::FCMP_UGT, Op::OpFUnordGreaterThan},
    {CmpInst::FCMP_UGE, Op::OpFUnordGreaterThanEqual},
    {CmpInst::FCMP_ULT, Op::OpFUnordLessThan},
    {CmpInst::FCMP_ULE, Op::OpFUnordLessThanEqual},
    {CmpInst::FCMP_UNO, Op::OpUnordered},
};

template <class Key> Op look_up(const std::map<Key, Op>& table, Key key, const Instruction& instruction) {
  const auto found = table.find(key);
  if (found == table.end()) throw InternalError("the emitter has no case for", instruction);
  return found->second;
}

} // namespace

// Drivers need these promises to see that neighbouring work-items touch neighbouring elements.
Id Emitter::emit_without_wrap(Op op, Id type, Id left, Id right, bool no_signed_wrap, bool no_unsigned_wrap) {
  const Id result = code_.emit(op, type, {left, right});
  if (no_signed_wrap) module_.decorate(result, spv::Decoration::NoSignedWrap);
  if (no_unsigned_wrap) module_.decorate(result, spv::Decoration::NoUnsignedWrap);
  return result;
}

Id Emitter::emit_binary(BinaryOperator& operation) {
  const Id type = type_of(&operation);
  const Id left = value(operation.getOperand(0));
  const Id right = value(operation.getOperand(1));
  if (operation.getType()->isIntegerTy(1))
    return code_.emit(look_up<unsigned>(logical_operations, operation.getOpcode(), operation), type, {left, right});
  // LLVM writes an addition with no carries as an or, and SPIR-V has no way to say so.
  if (const auto* sum = dyn_cast<PossiblyDisjointInst>(&operation);
      sum && sum->isDisjoint() && isa<Constant>(sum->getOperand(1)))
    return emit_without_wrap(Op::OpIAdd, type, left, right, true, true);
  const bool may_promise = isa<OverflowingBinaryOperator>(operation);
  return emit_without_wrap(look_up<unsigned>(operations, operation.getOpcode(), operation), type, left, right,
                           may_promise && operation.hasNoSignedWrap(), may_promise && operation.hasNoUnsignedWrap());
}

Id Emitter::emit_comparison(CmpInst& comparison) {
  const Type* type = comparison.getOperand(0)->getType();
  const CmpInst::Predicate predicate = comparison.getPredicate();
  spirv::Operands operands;
  for (Value* operand : comparison.operands())
    operands.emplace_back(type->isPointerTy() ? code_.emit(Op::OpConvertPtrToU, module_.int_type(64), {value(operand)})
                                              : value(operand));
  if (!type->isIntegerTy(1))
    return code_.emit(look_up(comparisons, predicate, comparison), module_.bool_type(), operands);
  if (!comparison.isEquality()) throw InternalError("booleans are ordered", comparison);
  return code_.emit(predicate == CmpInst::ICMP_EQ ? Op::OpLogicalEqual : Op::OpLogicalNotEqual, module_.bool_type(),
                    operands);
}

Id Emitter::emit_cast(CastInst& conversion) {
  const Id type = type_of(&conversion);
  const Id operand = value(conversion.getOperand(0));
  if (conversion.getSrcTy()->isIntegerTy(1)) {
    if (!isa<ZExtInst, SExtInst>(conversion)) throw InternalError("a boolean is used as a number", conversion);
    const std::uint64_t truth = isa<SExtInst>(conversion) ? ~std::uint64_t{0} : 1;
    return code_.emit(Op::OpSelect, type, {operand, module_.constant(type, truth), module_.constant(type, 0)});
  }
  if (conversion.getDestTy()->isIntegerTy(1)) {
    const Id wide = type_of(conversion.getOperand(0));
    const Id lowest_bit = code_.emit(Op::OpBitwiseAnd, wide, {operand, module_.constant(wide, 1)});
    return code_.emit(Op::OpINotEqual, type, {lowest_bit, module_.constant(wide, 0)});
  }
  // Of a value that is not negative, the signed form is the one that goes with NoSignedWrap, and the quicker.
  if (isa<PossiblyNonNegInst>(conversion) && conversion.hasNonNeg())
    return code_.emit(isa<ZExtInst>(conversion) ? Op::OpSConvert : Op::OpConvertSToF, type, {operand});
  return code_.emit(look_up<unsigned>(operations, conversion.getOpcode(), conversion), type, {operand});
}

} // namespace spoke::lower
