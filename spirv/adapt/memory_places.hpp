// Where a function's private and local pointers point: into which object, and how far.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

struct MemoryPlace {
  /// A variable or a parameter.
  Id object;
  /// The constant part of the offset. With an index that is not constant, that is the array's first element.
  std::int64_t offset = 0;
  bool is_exact = true;

  auto operator<=>(const MemoryPlace&) const = default;
};

class MemoryPlaces {
public:
  MemoryPlaces(const Module& module, const Function& function);

  /// A pointer of unknown descent counts as an object of its own.
  std::set<MemoryPlace> of(Id pointer) const;

private:
  /// The constant part of an integer, and whether that is all of it.
  std::pair<std::int64_t, bool> constant_part(Id integer) const;
  std::set<MemoryPlace> derive(const Instruction& pointer) const;

  const Module& module_;
  std::unordered_map<Id, std::pair<std::int64_t, bool>> sums_;
  std::unordered_map<Id, std::set<MemoryPlace>> places_;
};

} // namespace spoke::spirv
