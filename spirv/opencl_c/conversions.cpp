// Conversions of values and casts of bits and pointers.
#include "spirv/opencl_c/instructions.hpp"

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;

struct Conversion {
  Op op;
  bool from_signed;
  bool to_signed;
  bool saturates = false;
};

constexpr Conversion conversions[] = {
    {OpConvertFToU, false, false},
    {OpConvertFToS, false, true},
    {OpConvertSToF, true, false},
    {OpConvertUToF, false, false},
    {OpUConvert, false, false},
    {OpSConvert, true, true},
    {OpFConvert, false, false},
    {OpSatConvertSToU, true, false, true},
    {OpSatConvertUToS, false, true, true},
};

void write_numeric(Context& context, const Instruction& instruction, const Conversion& row) {
  const Module& module = context.module;
  const Id type = instruction.type;
  Expression operand = context.value(instruction.id(0));
  std::string suffix;
  if (module.is_int(type) &&
      (row.saturates || module.find_decoration(instruction.result, spv::Decoration::SaturatedConversion) != nullptr))
    suffix = "_sat";
  if (const Decoration* mode = module.find_decoration(instruction.result, spv::Decoration::FPRoundingMode))
    suffix += rounding_suffix(mode->operands.at(0).word);

  const bool truncates = suffix.empty() && module.is_int(type) && module.is_int(operand.type) &&
                         module.bits(type) < module.bits(operand.type);
  if (!truncates) operand = context.spelling.with_sign(operand, row.from_signed);
  if (suffix.empty()) return context.define(context.spelling.cast(operand, type, row.to_signed));
  const std::string function = "convert_" + context.spelling.value_type(type, row.to_signed) + suffix;
  context.define(call(function, {operand}).typed(type, row.to_signed));
}

/// Between pointers and integers, by way of ulong.
void write_pointer_cast(Context& context, const Instruction& instruction, Expression operand) {
  const Module& module = context.module;
  const Id type = instruction.type;
  if (module.lanes(operand.type) > 1)
    operand = call("as_ulong", {operand});
  else if (!module.is_pointer(operand.type))
    operand = context.spelling.with_sign(operand, false);
  if (module.lanes(type) > 1)
    return context.define(call("as_" + context.spelling.value_type(type), {prefix("(ulong)", operand)}));
  if (module.bits(type) < 64 || (operand.type && module.bits(operand.type) < 64)) operand = prefix("(ulong)", operand);
  context.define(context.spelling.cast(operand, type));
}

} // namespace

std::string rounding_suffix(Word mode) {
  constexpr const char* suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  return suffixes[mode % 4];
}

bool write_conversion(Context& context, const Instruction& instruction) {
  const Op op = instruction.op;
  if (const Conversion* row = find_row(conversions, op)) {
    write_numeric(context, instruction, *row);
    return true;
  }
  if (op != OpBitcast && op != OpConvertPtrToU && op != OpConvertUToPtr && op != OpCopyObject && op != OpExpectKHR)
    return false;
  const Expression operand = context.value(instruction.id(0));
  if (operand.type == instruction.type)
    context.define(operand);
  else if (context.module.is_pointer(operand.type) || context.module.is_pointer(instruction.type))
    write_pointer_cast(context, instruction, operand);
  else
    context.define(call("as_" + context.spelling.value_type(instruction.type), {operand}));
  return true;
}

} // namespace spoke::spirv::opencl_c
