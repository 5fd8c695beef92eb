// What the runtime and the PTX translator, a separate program, say to each other. Both are of the same build.
#pragma once

#include "spirv/ptx_messages.hpp"
#include "spirv/record_codec.hpp"
#include "spirv/round_up.hpp"

namespace spoke::ptx {

/// The most text that one module may have.
inline constexpr std::size_t most_source_bytes = std::size_t{1} << 30;
inline constexpr std::uint32_t most_block_threads = 1024;
/// An allocation below this can be reached with 32-bit offsets, with room for the parts that are split off them.
inline constexpr std::uint64_t small_allocation_bytes = (std::uint64_t{1} << 31) - (1 << 23);

struct Source {
  /// For messages.
  std::string name;
  std::string text;
};
void fields(auto& code, Source& source) { code(source.name, source.text); }

struct Options {
  /// Sub-groups of 32 behave as warps.
  bool native_warps = false;
  /// They are, but their shuffles take longer than a trip through local memory.
  bool slow_shuffles = false;
  /// The driver rounds the division and square root of floats correctly.
  bool exact_division = false;
  /// Allows the assumptions that a Translation lists, which most launches meet.
  bool assumes = false;

  bool operator==(const Options&) const = default;
};
void fields(auto& code, Options& options) {
  code(options.native_warps, options.slow_shuffles, options.exact_division, options.assumes);
}

struct Parameter {
  std::uint32_t offset = 0, size = 0;
  /// Neither, if its type is only a number of bits.
  bool is_real = false, is_integer = false;
};
void fields(auto& code, Parameter& parameter) {
  code(parameter.offset, parameter.size, parameter.is_real, parameter.is_integer);
}

/// In a kernel's closure, this follows the parameters.
struct HiddenArguments {
  /// The module's variables, and its managed ones.
  void *data = nullptr, *managed = nullptr;
  /// See MessageBuffer.
  void* messages = nullptr;
  std::uint32_t block[3] = {};
  std::uint32_t dynamic_shared_bytes = 0;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0;
  /// 75 for sm_75.
  std::uint32_t architecture = 0;
  std::uint32_t max_threads = most_block_threads;
  /// Zeros if it takes any block.
  std::uint32_t required_block[3] = {};

  std::uint32_t hidden_offset() const { return round_up(parameter_bytes, 8); }
};
void fields(auto& code, Signature& kernel) {
  code(kernel.name, kernel.parameters, kernel.parameter_bytes, kernel.architecture, kernel.max_threads,
       kernel.required_block[0], kernel.required_block[1], kernel.required_block[2]);
}

/// Part of an initial value: `bytes` bytes of another variable's address, from `first_byte` on.
struct StoredAddress {
  std::uint64_t at = 0, addend = 0;
  std::uint32_t variable = 0;
  std::uint8_t first_byte = 0, bytes = 8;
};
void fields(auto& code, StoredAddress& part) { code(part.at, part.addend, part.variable, part.first_byte, part.bytes); }

struct Variable {
  std::string name;
  bool is_managed = false;
  /// Within the module's data, or its managed data.
  std::uint64_t offset = 0, size = 0;
  /// The first bytes; the rest are zero.
  std::string initial;
  std::vector<StoredAddress> addresses;
};
void fields(auto& code, Variable& variable) {
  code(variable.name, variable.is_managed, variable.offset, variable.size, variable.initial, variable.addresses);
}

struct Description {
  std::vector<Signature> kernels;
  std::vector<Variable> variables;
  /// The data starts with a lock word, for accesses that must be made in one piece.
  std::uint64_t data_bytes = 8, managed_bytes = 0;
};
void fields(auto& code, Description& module) {
  code(module.kernels, module.variables, module.data_bytes, module.managed_bytes);
}

struct Translation {
  std::string image;
  /// Dynamic shared memory follows this much.
  std::uint32_t shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  /// A block is launched as one row of threads.
  bool is_flat = false;
  bool prints = false;
  /// The block's width is a multiple of 32.
  bool assumes_whole_warps = false;
  /// Each pointer argument is null or points into an allocation below `small_allocation_bytes`.
  bool assumes_small_allocations = false;
  /// For people: how threads meet.
  std::string schedule;
};
void fields(auto& code, Translation& kernel) {
  code(kernel.image, kernel.shared_bytes, kernel.local_bytes, kernel.is_flat, kernel.prints, kernel.assumes_whole_warps,
       kernel.assumes_small_allocations, kernel.schedule);
}

struct Request {
  std::vector<Source> sources;
  /// Empty to ask for the description.
  std::string kernel;
  Options options;
};
void fields(auto& code, Request& request) { code(request.sources, request.kernel, request.options); }

struct Reply {
  /// Empty if all went well.
  std::string error;
  Description description;
  Translation translation;
};
void fields(auto& code, Reply& reply) { code(reply.error, reply.description, reply.translation); }

} // namespace spoke::ptx
