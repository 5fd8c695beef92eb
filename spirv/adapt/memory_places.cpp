// Where a function's private and local pointers point.
#include "spirv/adapt/memory_places.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

/// Larger constants are the marks of marked pointers, which say nothing of a place.
constexpr std::int64_t largest_offset = INT32_MAX;

} // namespace

MemoryPlaces::MemoryPlaces(const Module& module, const Function& function) : module_(module) {
  for (const Instruction& parameter : function.parameters) places_[parameter.result] = {{parameter.result}};
  for (const Block& block : function.blocks)
    for (const Instruction& instruction : block.instructions) {
      if (instruction.op == Op::OpIAdd) {
        const auto left = constant_part(instruction.id(0)), right = constant_part(instruction.id(1));
        sums_[instruction.result] = {(left.first + right.first) % largest_offset, left.second && right.second};
      } else if (instruction.type && module.is_pointer(instruction.type)) {
        places_[instruction.result] = derive(instruction);
      }
    }
}

std::set<MemoryPlace> MemoryPlaces::of(Id pointer) const {
  const auto known = places_.find(pointer);
  return known != places_.end() ? known->second : std::set<MemoryPlace>{{pointer}};
}

std::pair<std::int64_t, bool> MemoryPlaces::constant_part(Id integer) const {
  if (const auto bits = module_.constant_bits(integer)) {
    const auto value = static_cast<std::int64_t>(*bits);
    if (value > -largest_offset && value < largest_offset) return {value, true};
  }
  const auto sum = sums_.find(integer);
  return sum != sums_.end() ? sum->second : std::pair<std::int64_t, bool>{0, false};
}

std::set<MemoryPlace> MemoryPlaces::derive(const Instruction& pointer) const {
  std::set<MemoryPlace> places;
  const auto add = [&](Id base, std::int64_t bytes, bool is_exact) {
    for (const MemoryPlace& place : of(base))
      places.insert({place.object, place.offset + bytes, place.is_exact && is_exact});
  };
  const auto are_zero = [&](std::size_t first) {
    return std::ranges::all_of(std::span(pointer.operands).subspan(first),
                               [&](const Operand& index) { return module_.constant_bits(index.id()) == 0U; });
  };
  switch (pointer.op) {
  case Op::OpBitcast:
  case Op::OpCopyObject: return of(pointer.id(0));
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain:
    if (const Id element = module_.pointee(pointer.type);
        pointer.operands.size() == 2 && (module_.is_int(element) || module_.is_float(element))) {
      const auto [index, is_exact] = constant_part(pointer.id(1));
      add(pointer.id(0), index * module_.lanes(element) * (module_.bits(element) / 8), is_exact);
    } else {
      add(pointer.id(0), 0, are_zero(1));
    }
    return places;
  case Op::OpSelect:
  case Op::OpPhi:
    // What comes round a loop is not known yet. It is a later element of what went in.
    for (const Operand& operand : pointer.operands)
      if (places_.contains(operand.id()) || module_.find_global(operand.id()) != nullptr) add(operand.id(), 0, false);
    return places;
  default: return {{pointer.result}};
  }
}

} // namespace spoke::spirv
