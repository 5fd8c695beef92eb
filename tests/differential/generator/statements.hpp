// Writes statements that one work-item can run without regard to the others, and that always end.
#pragma once

#include "tests/differential/generator/expressions.hpp"

namespace differential {

/// Where control may go from here.
struct Exits {
  bool can_break = false;
  bool can_continue = false;
  /// A whole return statement, as a pattern for Expressions::expand with `result` as its type. Empty if there is none.
  std::string return_pattern{};
  const Type* result = nullptr;
  /// A label further down. Empty if there is none.
  std::string label{};
};

/// The scope must hold `u64 trace`, which collects values that would otherwise be overwritten unseen.
class Statements {
public:
  Statements(Context& context, Scope scope, Exits exits = {}, int depth = 3)
      : context_(context), scope_(std::move(scope)), exits_(std::move(exits)), depth_(depth) {}

  std::string one() const;
  std::string block(unsigned most = 3) const;
  /// Makes a value count towards the kernel's result.
  std::string consume(const std::string& value, const Type* type) const;

private:
  Expressions expressions(int depth = 2) const { return {context_, scope_, depth}; }
  Statements nested() const { return {context_, scope_, exits_, depth_ - 1}; }
  std::string loop_body(const Variable& variable) const;

  std::string assignment() const;
  std::string pointer_assignment() const;
  std::string rotation() const;
  std::string byte_access() const;
  std::string call() const;
  std::string jump() const;
  std::string branch() const;
  std::string switch_on_value() const;
  std::string counted_loop() const;
  std::string summing_loop() const;
  std::string pointer_loop() const;
  std::string goto_tangle() const;
  std::string lambda() const;

  Context& context_;
  Scope scope_;
  Exits exits_;
  int depth_;
};

} // namespace differential
