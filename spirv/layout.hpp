// How values lie in memory.
#pragma once

#include "spirv/module.hpp"
#include "spirv/round_up.hpp"

namespace spoke::spirv {

struct Layout {
  /// With padding, so it is also the distance between the elements of an array.
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// The offsets of a struct's members.
  std::vector<std::uint64_t> members{};
};

Layout layout_of(const Module& module, Id type);

/// Writes the bytes of a constant over zeros. Throws Error::Kind::unsupported if it holds an address.
void write_constant(const Module& module, Id constant, std::span<std::uint8_t> bytes);

} // namespace spoke::spirv
