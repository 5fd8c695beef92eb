// The variables and functions that generated code can see, and the objects that it can reach through them.
#pragma once

#include "tests/differential/generator/types.hpp"

#include <functional>

namespace differential {

/// Which work-items are sure to agree on a value, or to take the same path.
enum class Uniformity { none, sub_group, work_group };

struct Variable {
  std::string name;
  const Type* type = nullptr;
  bool writable = false;
  /// Set only if the object outlives every pointer variable in scope.
  bool addressable = false;
  Uniformity uniformity = Uniformity::none;
};

struct Function {
  std::string name;
  const Type* result = nullptr;
  std::vector<const Type*> parameters{};
  /// Only pure functions are called inside expressions, so the order of evaluation never matters.
  bool is_pure = true;
};

/// An object, or a part of one.
struct Place {
  /// Holds a # for each array index that is still to be chosen.
  std::string path;
  std::vector<unsigned> extents;
  const Type* type = nullptr;
  bool writable = false;
  bool addressable = false;
  /// Part of a union, so that its bits can be seen.
  bool overlaid = false;
};

using PlaceTest = std::function<bool(const Place&)>;

struct Scope {
  std::vector<Variable> variables;
  std::vector<Function> functions;

  std::vector<Place> places(const PlaceTest& wanted) const;
  /// The places that a pointer or cursor of this type may be aimed at.
  std::vector<Place> targets(const Type* pointer) const;
  Scope with(Variable variable) const;
  /// Only the variables that are at least this uniform.
  Scope uniform_in(Uniformity uniformity) const;
};

} // namespace differential
