// Writes expressions that have no side effects and are defined for all values of their variables.
#pragma once

#include "tests/differential/generator/context.hpp"
#include "tests/differential/generator/scope.hpp"

#include <optional>

namespace differential {

/// Made of constants alone. The type holds no pointers.
std::string literal(Random& random, const Type* type);

class Expressions {
public:
  Expressions(Context& context, const Scope& scope, int depth = 2) : context_(context), scope_(scope), depth_(depth) {}

  /// Has exactly this type. For an array it is a braced list.
  std::string value(const Type* type) const;

  /// Fills a pattern's holes: $T with a value of the type, $B with a bool, $U a u32, $I any integer, $F any float,
  /// $C a literal of the type, and @ with the type's name.
  std::string expand(std::string_view pattern, const Type* type = nullptr) const;

  /// Picks a place and chooses its indices.
  std::optional<Place> place(const PlaceTest& wanted) const;

  /// No text if the scope has nothing that one of the pointer parameters could point to.
  std::string call(const Function& function) const;

private:
  Expressions operand() const { return {context_, scope_, depth_ - 1}; }
  Place resolve(Place place) const;
  std::string read(const Type* type) const;
  std::string leaf(const Type* type) const;
  std::string condition() const;
  std::string pointer_condition() const;
  std::string integer(const Type* type) const;
  std::string floating(const Type* type) const;
  std::string aggregate(const Type* type) const;
  std::string pointer(const Type* type) const;
  std::string pun(const Type* type) const;
  std::string pure_call(const Type* type) const;

  Context& context_;
  const Scope& scope_;
  int depth_;
};

} // namespace differential
