// Floating-point library calls and intrinsics become OpenCL.std instructions. Contraction is decided here, once.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/libm.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

Value* opencl(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands) {
  return call_builtin(builder, ("ocl." + name).str(), result, operands);
}

StringRef instruction_for(Intrinsic::ID intrinsic) {
  switch (intrinsic) {
  case Intrinsic::fmuladd: return "fma";
  case Intrinsic::minnum:
  case Intrinsic::minimumnum: return "fmin";
  case Intrinsic::maxnum:
  case Intrinsic::maximumnum: return "fmax";
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven: return "rint";
  case Intrinsic::powi: return "pown";
  default: return instruction_for_libm(Intrinsic::getBaseName(intrinsic).drop_front(StringRef("llvm.").size()));
  }
}

Value* bits_of(IRBuilderBase& builder, Value* number) {
  return builder.CreateBitCast(number, builder.getIntNTy(number->getType()->getScalarSizeInBits()));
}

Value* test_class(IRBuilderBase& builder, Value* number, unsigned classes) {
  const fltSemantics& format = number->getType()->getFltSemantics();
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt quiet = APFloat::getQNaN(format).bitcastToAPInt();
  const unsigned width = infinity.getBitWidth();
  const APInt largest = APInt::getSignedMaxValue(width);
  Value* bits = bits_of(builder, number);
  Value* magnitude = builder.CreateAnd(bits, largest);

  Value* result = builder.getFalse();
  const auto add = [&](unsigned positive, unsigned negative, const APInt& low, const APInt& high) {
    if (!(classes & (positive | negative))) return;
    Value* match = builder.CreateICmpULE(builder.CreateSub(magnitude, builder.getInt(low)), builder.getInt(high - low));
    if (!(classes & negative)) match = builder.CreateAnd(match, builder.CreateIsNotNeg(bits));
    if (!(classes & positive)) match = builder.CreateAnd(match, builder.CreateIsNeg(bits));
    result = builder.CreateOr(match, result);
  };
  add(fcPosZero, fcNegZero, APInt(width, 0), APInt(width, 0));
  add(fcPosSubnormal, fcNegSubnormal, APInt(width, 1), normal - 1);
  add(fcPosNormal, fcNegNormal, normal, infinity - 1);
  add(fcPosInf, fcNegInf, infinity, infinity);
  add(fcSNan, fcSNan, infinity + 1, quiet - 1);
  add(fcQNan, fcQNan, quiet, largest);
  return result;
}

// Unlike fmin and fmax, these give NaN if either operand is, and order -0 before +0.
Value* strict_extreme(IRBuilderBase& builder, bool smallest, Value* a, Value* b) {
  Value* ordered = builder.CreateSelect(smallest ? builder.CreateFCmpOLT(a, b) : builder.CreateFCmpOGT(a, b), a, b);
  Value* merged =
      builder.CreateBinOp(smallest ? Instruction::Or : Instruction::And, bits_of(builder, a), bits_of(builder, b));
  ordered = builder.CreateSelect(builder.CreateFCmpOEQ(a, b), builder.CreateBitCast(merged, a->getType()), ordered);
  return builder.CreateSelect(builder.CreateFCmpUNO(a, b), builder.CreateFAdd(a, b), ordered);
}

Value* with_second_result(IRBuilderBase& builder, StringRef name, CallInst& call) {
  Type* second = call.getType()->getStructElementType(1);
  AllocaInst* variable = new_variable(*call.getFunction(), second);
  Value* first = opencl(builder, name, call.getArgOperand(0)->getType(), {call.getArgOperand(0), variable});
  return build_pair(builder, first, builder.CreateLoad(second, variable));
}

Value* expand_call(IRBuilderBase& builder, CallInst& call) {
  const Function& callee = *call.getCalledFunction();
  const SmallVector<Value*, 3> operands(call.args());
  const Intrinsic::ID intrinsic = callee.getIntrinsicID();
  const StringRef name = callee.isIntrinsic() ? instruction_for(intrinsic) : instruction_for_libm(callee.getName());
  if (!name.empty()) return opencl(builder, name, call.getType(), operands);

  const auto unary = [&](StringRef instruction) {
    return opencl(builder, instruction, operands[0]->getType(), operands);
  };
  switch (intrinsic) {
  case Intrinsic::lround:
  case Intrinsic::llround: return builder.CreateFPToSI(unary("round"), call.getType());
  case Intrinsic::lrint:
  case Intrinsic::llrint: return builder.CreateFPToSI(unary("rint"), call.getType());
  case Intrinsic::minimum:
  case Intrinsic::maximum: return strict_extreme(builder, intrinsic == Intrinsic::minimum, operands[0], operands[1]);
  case Intrinsic::is_fpclass: return test_class(builder, operands[0], cast<ConstantInt>(operands[1])->getZExtValue());
  case Intrinsic::frexp: return with_second_result(builder, "frexp", call);
  case Intrinsic::modf: return with_second_result(builder, "modf", call);
  case Intrinsic::sincos: return build_pair(builder, unary("sin"), unary("cos"));
  case Intrinsic::canonicalize:
  case Intrinsic::arithmetic_fence: return operands[0];
  default: return nullptr;
  }
}

// With -ffp-contract=fast, Clang marks the operations rather than emitting fmuladd.
Value* contract(IRBuilderBase& builder, Instruction& sum) {
  if (!sum.hasAllowContract()) return nullptr;
  for (const unsigned side : {0U, 1U}) {
    auto* product = dyn_cast<BinaryOperator>(sum.getOperand(side));
    if (!product || product->getOpcode() != Instruction::FMul || !product->hasAllowContract()) continue;
    Value* factor = product->getOperand(0);
    Value* term = sum.getOperand(1 - side);
    if (sum.getOpcode() == Instruction::FSub) {
      Value*& subtracted = side == 0 ? term : factor;
      subtracted = builder.CreateFNeg(subtracted);
    }
    return opencl(builder, "fma", sum.getType(), {factor, product->getOperand(1), term});
  }
  return nullptr;
}

Value* expand(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  switch (instruction.getOpcode()) {
  case Instruction::Call: return expand_call(builder, cast<CallInst>(instruction));
  case Instruction::FRem:
    return opencl(builder, "fmod", instruction.getType(), {instruction.getOperand(0), instruction.getOperand(1)});
  case Instruction::FAdd:
  case Instruction::FSub: return contract(builder, instruction);
  default: return nullptr;
  }
}

} // namespace

void expand_maths(Function& function) {
  for (Instruction* instruction : all_of_kind(function))
    if (Value* expanded = expand(*instruction)) replace_and_erase(*instruction, expanded);
}

} // namespace spoke::lower
