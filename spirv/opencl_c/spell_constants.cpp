// Literals that give back exactly the bits of a constant.
#include "spirv/opencl_c/spelling.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace spoke::spirv::opencl_c {
namespace {

constexpr std::size_t longest_row = 100;

/// Unlike printf, this ignores the locale.
template <class... Format> std::string digits(auto value, Format... format) {
  char buffer[40];
  return {buffer, std::to_chars(buffer, std::end(buffer), value, format...).ptr};
}

Expression signed_text(bool negative, const std::string& magnitude) {
  return negative ? Expression{"-" + magnitude, Precedence::unary} : Expression{magnitude};
}

double float_value(std::uint64_t bits, Word width) {
  if (width == 64) return std::bit_cast<double>(bits);
  const int fraction_bits = width == 32 ? 23 : 10;
  const int bias = width == 32 ? 127 : 15;
  // Built from the fields, since a host that flushes subnormals would lose them in a conversion.
  const auto fraction = static_cast<double>(bits & ((1U << fraction_bits) - 1));
  const int exponent = static_cast<int>(bits >> fraction_bits) & (2 * bias + 1);
  double magnitude =
      std::ldexp(fraction + (exponent != 0 ? 1 << fraction_bits : 0), std::max(exponent, 1) - bias - fraction_bits);
  if (exponent == 2 * bias + 1) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits >> (width - 1) & 1U) != 0 ? -magnitude : magnitude;
}

/// Decimal where a few digits are exact, and hexadecimal elsewhere.
std::string magnitude_text(double magnitude) {
  const bool is_zero = std::bit_cast<std::uint64_t>(magnitude) == 0;
  if (!is_zero && (magnitude < 1.0 / 256 || magnitude >= 1e9 || std::fmod(magnitude * 256, 1) != 0))
    return "0x" + digits(magnitude, std::chars_format::hex);
  std::string text = digits(magnitude, std::chars_format::fixed, 8);
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text;
}

Expression float_literal(std::uint64_t bits, Word width) {
  const double value = float_value(bits, width);
  if (std::isnan(value)) {
    const std::string hex = "0x" + digits(bits, 16);
    return {width == 16   ? "as_half((ushort)" + hex + ")"
            : width == 32 ? "as_float(" + hex + "u)"
                          : "as_double(" + hex + "UL)"};
  }
  const Expression literal =
      signed_text(std::signbit(value),
                  std::isinf(value) ? "INFINITY" : magnitude_text(std::fabs(value)) + (width == 64 ? "" : "f"));
  if (width == 16) return prefix("(half)", literal);
  return width == 64 && std::isinf(value) ? prefix("(double)", literal) : literal;
}

bool is_number(Op op) { return op == Op::OpConstant || op == Op::OpSpecConstant; }
bool is_composite(Op op) { return op == Op::OpConstantComposite || op == Op::OpSpecConstantComposite; }
bool is_zero(Op op) { return op == Op::OpConstantNull || op == Op::OpUndef; }

} // namespace

std::uint64_t bits_of(const Instruction& constant) {
  return constant.word(0) | (constant.operands.size() > 1 ? std::uint64_t{constant.word(1)} << 32U : 0);
}

Expression Spelling::integer(Id type, std::uint64_t bits, bool is_signed) const {
  const Word width = module_.bits(type);
  const std::uint64_t sign = std::uint64_t{1} << (width - 1);
  const std::uint64_t mask = sign | (sign - 1);
  bits &= mask;
  const bool negative = is_signed && (bits & sign) != 0;
  const std::uint64_t magnitude = negative ? (0 - bits) & mask : bits;
  const std::string suffix = width == 64 ? (is_signed ? "L" : "UL") : width == 32 && !is_signed ? "u" : "";

  Expression result = signed_text(
      negative, (!is_signed && magnitude >= 1U << 24U ? "0x" + digits(magnitude, 16) : digits(magnitude)) + suffix);
  // The magnitude of the smallest value does not fit its type.
  if (negative && bits == sign && width >= 32) result = {"(-" + digits(sign - 1) + suffix + " - 1)"};
  if (width < 32) result = prefix("(" + integer_type(width, 1, is_signed) + ")", result);
  result.literal = bits;
  return std::move(result).typed(type, is_signed);
}

Expression Spelling::zero(Id type) {
  switch (module_.kind(type)) {
  case Op::OpTypeBool: return Expression{"false"}.typed(type);
  case Op::OpTypeInt: return integer(type, 0, false);
  case Op::OpTypeFloat: return float_literal(0, module_.bits(type)).typed(type);
  case Op::OpTypePointer: return cast({"0"}, type);
  case Op::OpTypeVector: return {"(" + value_type(type) + ")(0)", Precedence::unary, type};
  default: return {"(" + value_type(type) + "){0}", Precedence::unary, type};
  }
}

Expression Spelling::constant(Id id) {
  const Instruction& definition = module_.global(id);
  const Op op = definition.op;
  const Id type = definition.type;
  // Reading an unset variable would let the driver's compiler assume that the code is never reached.
  if (is_zero(op) || op == Op::OpConstantFalse || op == Op::OpSpecConstantFalse) return zero(type);
  if (op == Op::OpConstantTrue || op == Op::OpSpecConstantTrue) return Expression{"true"}.typed(type);
  if (is_number(op) && module_.is_int(type)) return integer(type, bits_of(definition), false);
  if (is_number(op)) return float_literal(bits_of(definition), module_.bits(type)).typed(type);
  if (!is_composite(op)) refuse(name_of(op));
  if (module_.lanes(type) == 1) return {"(" + value_type(type) + ")" + initializer(id, false), Precedence::unary, type};

  std::vector<Expression> lanes;
  for (const Operand& lane : definition.operands) {
    lanes.push_back(constant(lane.id()));
    if (module_.is_bool(type)) lanes.back().text = lanes.back().text == "true" ? "-1" : "0";
  }
  if (std::ranges::all_of(lanes, [&](const Expression& lane) { return lane.text == lanes.front().text; }))
    lanes.resize(1);
  return {"(" + value_type(type) + ")(" + comma_separated(lanes) + ")", Precedence::unary, type};
}

std::string Spelling::initializer(Id id, bool floats_as_bits) {
  const Instruction& definition = module_.global(id);
  const Id type = definition.type;
  const Op kind = module_.kind(type);
  const bool is_scalar = kind != Op::OpTypeArray && kind != Op::OpTypeStruct && kind != Op::OpTypeVector;
  if (is_zero(definition.op)) return is_scalar ? "0" : "{0}";
  if (definition.op == Op::OpVariable) refuse("a constant that holds an address");
  if (is_number(definition.op) && (floats_as_bits || module_.is_int(type))) {
    const Expression number = integer(type, bits_of(definition), false);
    return module_.bits(type) < 32 ? digits(*number.literal) : number.text;
  }
  if (!is_composite(definition.op) || module_.is_bool(type)) return constant(id).text;

  std::string text;
  std::size_t row_start = 0;
  for (const Operand& part : definition.operands) {
    if (text.size() - row_start > longest_row) {
      text += ",\n    ";
      row_start = text.size();
    } else if (!text.empty()) {
      text += ", ";
    }
    text += initializer(part.id(), floats_as_bits);
  }
  return kind == Op::OpTypeArray ? "{{" + text + "}}" : "{" + text + "}";
}

bool Spelling::holds_nan(Id constant) const {
  const Instruction& definition = module_.global(constant);
  if (is_composite(definition.op))
    return std::ranges::any_of(definition.operands, [&](const Operand& part) { return holds_nan(part.id()); });
  return is_number(definition.op) && module_.is_float(definition.type) &&
         std::isnan(float_value(bits_of(definition), module_.bits(definition.type)));
}

} // namespace spoke::spirv::opencl_c
