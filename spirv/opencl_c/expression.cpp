// Joins expressions.
#include "spirv/opencl_c/expression.hpp"

namespace spoke::spirv::opencl_c {

Expression prefix(std::string_view symbol, const Expression& operand) {
  // Two minus signs in a row would decrement.
  const bool would_merge = symbol == "-" && operand.text.starts_with('-');
  return {std::string(symbol) + operand.within(would_merge ? Precedence::postfix : Precedence::unary),
          Precedence::unary};
}

Expression infix(const Expression& left, std::string_view symbol, const Expression& right) {
  using enum Precedence;
  const auto joined = [&](Precedence left_limit, Precedence right_limit, Precedence result) {
    return Expression{left.within(left_limit) + " " + std::string(symbol) + " " + right.within(right_limit), result};
  };
  if (symbol == "*" || symbol == "/" || symbol == "%") return joined(product, unary, product);
  if (symbol == "+" || symbol == "-") return joined(sum, product, sum);
  const bool compares = symbol == "<" || symbol == ">" || symbol.ends_with('=');
  return compares ? joined(sum, sum, loose) : joined(unary, unary, loose);
}

Expression conditional(const Expression& condition, const Expression& if_true, const Expression& if_false) {
  using enum Precedence;
  return {condition.within(sum) + " ? " + if_true.within(sum) + " : " + if_false.within(sum), loose};
}

Expression call(std::string_view function, const std::vector<Expression>& arguments) {
  return {std::string(function) + "(" + comma_separated(arguments) + ")"};
}

Expression negation(const Expression& condition) {
  Expression result =
      condition.opposite.empty() ? prefix("!", condition) : Expression{condition.opposite, Precedence::loose};
  result.type = condition.type;
  result.opposite = condition.text;
  return result;
}

Expression address_of(const std::string& place) {
  Expression result{"&" + place, Precedence::unary};
  result.place = place;
  return result;
}

Expression dereference(const Expression& pointer) {
  return pointer.place.empty() ? prefix("*", pointer) : Expression{pointer.place};
}

std::string comma_separated(const std::vector<Expression>& items) {
  std::string text;
  for (const Expression& item : items) text += (text.empty() ? "" : ", ") + item.text;
  return text;
}

std::string lane_suffix(std::uint64_t lane) { return std::string(".s") + "0123456789abcdef"[lane % 16]; }

void refuse(const std::string& what) {
  throw Error(Error::Kind::unsupported, "Spoke cannot write " + what + " as OpenCL C");
}

} // namespace spoke::spirv::opencl_c
