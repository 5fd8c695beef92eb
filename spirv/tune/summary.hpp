// What a kernel does to global memory, and what else decides how it may be rewritten.
#pragma once

#include "spirv/link.hpp"

namespace spoke::spirv {

/// One step of working out an address. Its operands are earlier terms.
struct Term {
  enum class Kind : std::uint8_t { constant, argument, builtin, operation };
  Kind kind = Kind::constant;
  Op op = Op::OpNop;
  /// Of the result, and of the first operand.
  Word bits = 64, operand_bits = 64;
  /// The constant, the argument's index, or the spv::BuiltIn.
  std::uint64_t value = 0;
  /// For a builtin, `left` is the dimension.
  std::uint32_t left = 0, right = 0;

  auto operator<=>(const Term&) const = default;
};

struct GlobalAccess {
  /// The index of the pointer argument.
  std::uint32_t argument = 0;
  /// The term for its distance in bytes from that pointer. None if that depends on a loop, a branch or memory.
  std::optional<std::uint32_t> offset;
  std::uint32_t bytes = 0;
  bool writes = false;

  auto operator<=>(const GlobalAccess&) const = default;
};

struct Summary {
  std::vector<Term> terms;
  std::vector<GlobalAccess> accesses;
  /// It may reach global memory in ways that `accesses` does not list.
  bool has_other_accesses = false;
  /// Atomics, fences or volatile accesses.
  bool has_atomics = false;
  /// Barriers or group operations.
  bool synchronises = false;
  /// It reads a builtin other than the global id and offset.
  bool knows_groups = false;
  /// It is a reduction over a range, and marks where it visits each element. The terms' global id is then that element.
  bool visits_elements = false;
  /// The integer arguments that an address, a branch or a divisor depends on.
  std::vector<std::uint32_t> steering_arguments;
  std::uint32_t instructions = 0, loop_depth = 0;
  bool divides = false;
};

Summary summarise(const LinkedKernel& kernel);

/// Why no-alias would be unsafe, or the kernel cannot be fused with a later one; null if nothing is against it.
const char* obstacle_to_no_alias(const Summary& summary);
const char* obstacle_to_fusion(const Manifest& manifest, const Summary& summary);

} // namespace spoke::spirv
