// Writes statements in which work-items meet: barriers, atomics and group algorithms. None has a data race.
#pragma once

#include "tests/differential/generator/statements.hpp"

namespace differential {

/// Outside these statements a work-item touches only its own cell of global and of local memory.
class Cooperation {
public:
  /// `together` says which work-items are sure to get here all or not at all.
  Cooperation(Context& context, Scope scope, const Type* cell, Uniformity together, int depth = 2)
      : context_(context), scope_(std::move(scope)), cell_(cell), together_(together), depth_(depth) {}

  /// Cooperating statements among ordinary ones.
  std::string block(unsigned count) const;
  /// Makes some whole sub-groups return. What follows must not need the whole work-group.
  std::string sub_group_exit() const;

private:
  Expressions expressions() const { return {context_, scope_, 1}; }
  Statements statements() const { return {context_, scope_, {}, depth_}; }
  std::string uniform(const char* pattern, Uniformity among) const;
  Place field_of(const std::string& cell, const PlaceTest& wanted) const;

  std::string one() const;
  std::string exchange() const;
  std::string contended_atomic() const;
  std::string own_atomic() const;
  std::string device_atomic() const;
  std::string algorithm(Uniformity team) const;
  std::string shuffle() const;
  std::string uniform_control(Uniformity among) const;

  Context& context_;
  Scope scope_;
  const Type* cell_;
  Uniformity together_;
  int depth_;
};

} // namespace differential
