// Comparisons, tests of floats, and what consumes a bool.
#include "spirv/opencl_c/instructions.hpp"

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;

struct Comparison {
  Op op;
  const char* symbol;
  /// Null if a NaN makes both false.
  const char* opposite = nullptr;
  /// Either will do if empty.
  std::optional<bool> is_signed{};
  bool is_negated = false;
};

constexpr Comparison comparisons[] = {
    {OpIEqual, "==", "!="},
    {OpINotEqual, "!=", "=="},
    {OpLogicalEqual, "==", "!="},
    {OpLogicalNotEqual, "!=", "=="},
    {OpPtrEqual, "==", "!="},
    {OpPtrNotEqual, "!=", "=="},
    {OpULessThan, "<", ">=", false},
    {OpULessThanEqual, "<=", ">", false},
    {OpUGreaterThan, ">", "<=", false},
    {OpUGreaterThanEqual, ">=", "<", false},
    {OpSLessThan, "<", ">=", true},
    {OpSLessThanEqual, "<=", ">", true},
    {OpSGreaterThan, ">", "<=", true},
    {OpSGreaterThanEqual, ">=", "<", true},
    {OpFOrdEqual, "==", "!="},
    {OpFUnordNotEqual, "!=", "=="},
    {OpFOrdLessThan, "<"},
    {OpFOrdLessThanEqual, "<="},
    {OpFOrdGreaterThan, ">"},
    {OpFOrdGreaterThanEqual, ">="},
    {OpFUnordLessThan, ">=", nullptr, {}, true},
    {OpFUnordLessThanEqual, ">", nullptr, {}, true},
    {OpFUnordGreaterThan, "<=", nullptr, {}, true},
    {OpFUnordGreaterThanEqual, "<", nullptr, {}, true},
};

struct Test {
  Op op;
  const char* function;
};

constexpr Test tests[] = {{OpIsInf, "isinf"},        {OpIsFinite, "isfinite"}, {OpIsNormal, "isnormal"},
                          {OpSignBitSet, "signbit"}, {OpAny, "any"},           {OpAll, "all"}};

/// Comparing vectors gives lanes as wide as the operands'.
void define_truth(Context& context, const Instruction& instruction, Expression truth, Id operand_type) {
  const Module& module = context.module;
  const bool needs_int_lanes =
      module.lanes(instruction.type) > 1 && !module.is_bool(operand_type) && module.bits(operand_type) != 32;
  context.define(needs_int_lanes ? context.spelling.cast(truth, instruction.type) : std::move(truth));
}

void write_operator(Context& context, const Instruction& instruction, const Comparison& row) {
  Expression left = context.value(instruction.id(0));
  left = context.spelling.with_sign(left, row.is_signed.value_or(left.is_signed));
  const Expression right = context.value(instruction.id(1), left.is_signed);
  Expression result = infix(left, row.symbol, right);
  if (row.opposite != nullptr) result.opposite = infix(left, row.opposite, right).text;
  define_truth(context, instruction, row.is_negated ? negation(result) : result, left.type);
}

/// The tests that have no single operator. Compilers know these forms better than the library's functions.
void write_nan_test(Context& context, const Instruction& instruction) {
  const Op op = instruction.op;
  const Expression a = context.stable(instruction.id(0));
  if (op == OpIsNan) return define_truth(context, instruction, infix(a, "!=", a), a.type);
  const Expression b = context.stable(instruction.id(1));
  const Expression result = op == OpOrdered || op == OpUnordered ? infix(infix(a, "==", a), "&", infix(b, "==", b))
                                                                 : infix(infix(a, "<", b), "|", infix(a, ">", b));
  define_truth(context, instruction, op == OpUnordered || op == OpFUnordEqual ? negation(result) : result, a.type);
}

void write_select(Context& context, const Instruction& instruction) {
  const Module& module = context.module;
  const Id type = instruction.type;
  const Expression condition = context.value(instruction.id(0));
  const Expression first = context.stable(instruction.id(1));
  const Expression second = context.stable(instruction.id(2));
  const bool is_signed = first.is_signed || second.is_signed;
  const Expression if_true = context.spelling.with_sign(first, is_signed);
  const Expression if_false = context.spelling.with_sign(second, is_signed);
  if (module.lanes(condition.type) > 1) {
    const Word bits = module.is_bool(type) ? 32 : module.bits(type);
    const Expression mask =
        bits == 32 ? condition : call("convert_" + Spelling::integer_type(bits, module.lanes(type), true), {condition});
    return context.define(call("select", {if_false, if_true, mask}).typed(type, is_signed));
  }
  Expression result = conditional(condition, if_true, if_false).typed(type, is_signed);
  if (module.kind(type) == OpTypeInt && module.bits(type) < 32) result = context.spelling.cast(result, type, is_signed);
  // The type of a conditional may lose may_alias.
  if (module.is_pointer(type))
    context.define_variable(result);
  else
    context.define(result);
}

} // namespace

bool write_comparison(Context& context, const Instruction& instruction) {
  if (const Comparison* row = find_row(comparisons, instruction.op)) {
    write_operator(context, instruction, *row);
    return true;
  }
  if (const Test* test = find_row(tests, instruction.op)) {
    const Expression operand = context.value(instruction.id(0));
    const Expression result = call(test->function, {operand});
    const bool is_scalar = context.module.lanes(instruction.type) == 1;
    define_truth(context, instruction, is_scalar ? infix(result, "!=", {"0"}) : result, operand.type);
    return true;
  }
  switch (instruction.op) {
  case OpIsNan:
  case OpOrdered:
  case OpUnordered:
  case OpLessOrGreater:
  case OpFOrdNotEqual:
  case OpFUnordEqual: write_nan_test(context, instruction); return true;
  case OpLogicalNot: context.define(negation(context.value(instruction.id(0)))); return true;
  case OpSelect: write_select(context, instruction); return true;
  case OpAssumeTrueKHR:
    context.program.uses_assume = true;
    context.effect(call("SPOKE_ASSUME", {context.stable(instruction.id(0))}).text);
    return true;
  default: return false;
  }
}

} // namespace spoke::spirv::opencl_c
