// Integer, bit and floating-point arithmetic.
#include "spirv/opencl_c/instructions.hpp"

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;

enum class Sign {
  /// The sign does not matter, or the operands are not integers.
  either,
  /// Signed if overflow is ruled out, which lets the driver widen indexes; else unsigned, which wraps.
  by_overflow,
  with,
  without,
};

struct Operator {
  Op op;
  const char* symbol;
  Sign sign = Sign::either;
};

constexpr Operator binary_operators[] = {
    {OpIAdd, "+", Sign::by_overflow},
    {OpISub, "-", Sign::by_overflow},
    {OpIMul, "*", Sign::by_overflow},
    {OpUDiv, "/", Sign::without},
    {OpSDiv, "/", Sign::with},
    {OpUMod, "%", Sign::without},
    {OpSRem, "%", Sign::with},
    {OpBitwiseAnd, "&"},
    {OpBitwiseOr, "|"},
    {OpBitwiseXor, "^"},
    {OpFAdd, "+"},
    {OpFSub, "-"},
    {OpFMul, "*"},
    {OpFDiv, "/"},
    {OpVectorTimesScalar, "*"},
    // These do not short-circuit, which would add branches.
    {OpLogicalAnd, "&"},
    {OpLogicalOr, "|"},
};

constexpr Operator unary_operators[] = {{OpSNegate, "-", Sign::by_overflow}, {OpFNegate, "-"}, {OpNot, "~"}};

constexpr Operator shifts[] = {{OpShiftLeftLogical, "<<", Sign::without},
                               {OpShiftRightLogical, ">>", Sign::without},
                               {OpShiftRightArithmetic, ">>", Sign::with}};

/// Whether C computes in int instead.
bool is_promoted(const Module& module, Id type) { return module.kind(type) == OpTypeInt && module.bits(type) < 32; }

bool cannot_overflow(const Module& module, const Instruction& instruction) {
  return module.bits(instruction.type) >= 32 &&
         module.find_decoration(instruction.result, spv::Decoration::NoSignedWrap) != nullptr;
}

bool computes_signed(const Module& module, const Instruction& instruction, Sign sign, const Expression& first) {
  if (sign == Sign::either) return first.is_signed;
  return sign == Sign::with || (sign == Sign::by_overflow && cannot_overflow(module, instruction));
}

Expression in_type(Context& context, Expression result, Id type, bool is_signed) {
  result = std::move(result).typed(type, is_signed);
  return is_promoted(context.module, type) ? context.spelling.cast(result, type, is_signed) : result;
}

void write_binary(Context& context, const Instruction& instruction, const Operator& row) {
  const Module& module = context.module;
  Expression left = context.value(instruction.id(0));
  const bool is_signed = computes_signed(module, instruction, row.sign, left);
  left = context.spelling.with_sign(left, is_signed);
  // The product of two ushorts can overflow the int that they are promoted to.
  if (row.op == OpIMul && is_promoted(module, instruction.type)) left = prefix("(uint)", left);
  const Expression right = context.value(instruction.id(1), is_signed);
  context.define(in_type(context, infix(left, row.symbol, right), instruction.type, is_signed));
}

void write_unary(Context& context, const Instruction& instruction, const Operator& row) {
  const Expression operand = context.value(instruction.id(0));
  const bool is_signed = computes_signed(context.module, instruction, row.sign, operand);
  context.define(in_type(context, prefix(row.symbol, context.spelling.with_sign(operand, is_signed)), instruction.type,
                         is_signed));
}

void write_shift(Context& context, const Instruction& instruction, const Operator& row) {
  const Module& module = context.module;
  const Id type = instruction.type;
  Expression count = context.value(instruction.id(1));
  // OpenCL C's << always wraps, so only a product can say that it does not.
  if (row.op == OpShiftLeftLogical && cannot_overflow(module, instruction) && count.literal &&
      *count.literal < module.bits(type) - 1) {
    const Expression factor = context.spelling.integer(type, std::uint64_t{1} << *count.literal, true);
    return context.define(infix(context.value(instruction.id(0), true), "*", factor).typed(type, true));
  }
  const bool is_signed = row.sign == Sign::with;
  if (count.literal) count = {std::to_string(*count.literal % module.bits(type))};
  if (module.lanes(type) > 1 && count.type != type) count = context.spelling.cast(count, type);
  context.define(
      in_type(context, infix(context.value(instruction.id(0), is_signed), row.symbol, count), type, is_signed));
}

/// A remainder with the sign of the divisor.
void write_modulus(Context& context, const Instruction& instruction) {
  const Id type = instruction.type;
  const bool is_integer = instruction.op == OpSMod;
  const Expression dividend = context.value(instruction.id(0), true);
  const Expression divisor = context.stable(instruction.id(1), true);
  const Expression zero = context.spelling.with_sign(context.spelling.zero(type), true);
  const Expression remainder = context.temporary(in_type(
      context, is_integer ? infix(dividend, "%", divisor) : call("fmod", {dividend, divisor}), type, is_integer));
  const Expression signs_differ = infix(infix(remainder, "<", zero), "!=", infix(divisor, "<", zero));
  const Expression result =
      conditional(infix(infix(remainder, "!=", zero), "&", signs_differ), infix(remainder, "+", divisor),
                  is_integer ? remainder : call("copysign", {remainder, divisor}));
  context.define(in_type(context, result, type, is_integer));
}

/// The instructions that give a low half and a carry or a high half.
void write_extended(Context& context, const Instruction& instruction) {
  const Op op = instruction.op;
  const Id type = context.module.global(instruction.type).id(0);
  const Expression a = context.stable(instruction.id(0), false);
  const Expression b = context.stable(instruction.id(1), false);
  Spelling& spelling = context.spelling;
  const char* symbol = op == OpIAddCarry ? "+" : op == OpISubBorrow ? "-" : "*";
  const Expression low =
      in_type(context, infix(is_promoted(context.module, type) ? prefix("(uint)", a) : a, symbol, b), type, false);
  Expression high;
  if (op == OpIAddCarry || op == OpISubBorrow) {
    high = op == OpIAddCarry ? infix(low, "<", a) : infix(a, "<", b);
    // A true lane of a vector is -1.
    high = spelling.cast(context.module.lanes(type) > 1 ? prefix("-", high) : high, type);
  } else {
    const bool is_signed = op == OpSMulExtended;
    high = call("mul_hi", {spelling.with_sign(a, is_signed), spelling.with_sign(b, is_signed)}).typed(type, is_signed);
  }
  context.define({"(" + spelling.value_type(instruction.type) + "){" +
                      comma_separated({low, spelling.with_sign(high, false)}) + "}",
                  Precedence::unary});
}

} // namespace

bool write_arithmetic(Context& context, const Instruction& instruction) {
  const Op op = instruction.op;
  if (const Operator* binary = find_row(binary_operators, op)) {
    write_binary(context, instruction, *binary);
  } else if (const Operator* unary = find_row(unary_operators, op)) {
    write_unary(context, instruction, *unary);
  } else if (const Operator* shift = find_row(shifts, op)) {
    write_shift(context, instruction, *shift);
  } else if (op == OpSMod || op == OpFMod) {
    write_modulus(context, instruction);
  } else if (op >= OpIAddCarry && op <= OpSMulExtended) {
    write_extended(context, instruction);
  } else if (op == OpFRem || op == OpDot) {
    context.define(
        call(op == OpDot ? "dot" : "fmod", {context.value(instruction.id(0)), context.value(instruction.id(1))}));
  } else if (op == OpBitCount) {
    const Expression operand = context.value(instruction.id(0), false);
    const Expression count = call("popcount", {operand});
    context.define(operand.type == instruction.type ? count : context.spelling.cast(count, instruction.type));
  } else {
    return false;
  }
  return true;
}

} // namespace spoke::spirv::opencl_c
