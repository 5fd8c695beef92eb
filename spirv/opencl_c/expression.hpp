// Pieces of C text that know when they need brackets.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv::opencl_c {

/// Tightest first. Levels that readers mix up are all `loose`, and so are always bracketed.
enum class Precedence { postfix, unary, product, sum, loose };

struct Expression {
  std::string text;
  Precedence precedence = Precedence::postfix;
  /// The text has exactly the C form of this type, except that a bool may be an int that is 0 or 1.
  Id type{};
  /// SPIR-V's integers have no sign, but C's do.
  bool is_signed = false;

  // Other ways to write it, where known.
  /// The bits of an integer constant.
  std::optional<std::uint64_t> literal{};
  /// For a cast between integers, its operand.
  std::string uncast{};
  /// For a condition, its negation.
  std::string opposite{};
  /// For a pointer, what it points to.
  std::string place{};
  /// For a vector of ids or sizes, the function that gives one lane.
  std::string lane_function{};

  /// The text, in brackets if it binds less tightly than `limit`.
  std::string within(Precedence limit) const { return precedence <= limit ? text : "(" + text + ")"; }
  Expression typed(Id new_type, bool new_is_signed = false) && {
    type = new_type;
    is_signed = new_is_signed;
    return std::move(*this);
  }
};

Expression prefix(std::string_view symbol, const Expression& operand);
Expression infix(const Expression& left, std::string_view symbol, const Expression& right);
Expression conditional(const Expression& condition, const Expression& if_true, const Expression& if_false);
Expression call(std::string_view function, const std::vector<Expression>& arguments);
Expression negation(const Expression& condition);
Expression address_of(const std::string& place);
Expression dereference(const Expression& pointer);
std::string comma_separated(const std::vector<Expression>& items);
/// ".s0" to ".sf".
std::string lane_suffix(std::uint64_t lane);

[[noreturn]] void refuse(const std::string& what);

} // namespace spoke::spirv::opencl_c
