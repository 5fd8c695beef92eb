// Computes SPIR-V's operations on scalar integers and booleans.
#pragma once

#include "spirv/instruction.hpp"

#include <optional>

namespace spoke::spirv {

/// The operands are zero-extended from `bits`, and the caller cuts the result to its own width.
/// Nothing for another operation, or where the result is undefined.
std::optional<std::uint64_t> integer_step(Op op, Word bits, std::uint64_t a, std::uint64_t b);

inline std::int64_t sign_extend(std::uint64_t value, Word bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

} // namespace spoke::spirv
