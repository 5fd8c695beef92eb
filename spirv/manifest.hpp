// What the runtime must know about a kernel or an external function without reading its SPIR-V.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace spoke::spirv {

enum class ArgumentKind : std::uint8_t {
  /// `size` bytes (1, 2, 4 or 8) of the closure at `offset`.
  value,
  /// A global pointer, held by the closure at `offset`. It may be null, interior or one past an allocation's end.
  pointer,
  /// Eight bytes of the closure at `offset`, passed as an integer, that may be a global pointer.
  maybe_pointer,
  /// A global pointer to a copy of the whole closure.
  closure_buffer,
  /// A local pointer to the launch's local memory.
  local_memory,
  /// A local pointer to `scratch_bytes_per_item` bytes for each work-item of the group and one more.
  group_scratch,
  /// A 64-bit integer: the extent of OpenCL dimension `offset` before rounding up.
  launch_range,
  /// A global pointer to a 32-bit word, zero until a work-item stores the code of the trap that it reached.
  trap_record,
};

struct Argument {
  ArgumentKind kind = ArgumentKind::value;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  /// For a pointer: whether the kernel may read and write memory through it.
  bool reads = false;
  bool writes = false;

  bool is_global_pointer() const {
    return kind == ArgumentKind::pointer || kind == ArgumentKind::closure_buffer || kind == ArgumentKind::trap_record;
  }
  bool operator==(const Argument&) const = default;
};

enum class Feature : std::uint32_t {
  fp64 = 1U << 0,
  fp16 = 1U << 1,
  atomic64 = 1U << 2,
  atomics = 1U << 3,
  /// Barriers or fences.
  barriers = 1U << 4,
  sub_groups = 1U << 5,
  /// Reaches global memory through an address that is not derived from a `pointer` argument.
  indirect_access = 1U << 6,
  /// Some such address is plainly one that was loaded from memory behind a `pointer` argument.
  stored_pointers = 1U << 7,
  /// Leaves messages in its spoke::detail::launch_data.
  prints = 1U << 8,
};

struct Trap {
  std::uint32_t code = 0;
  std::string message;

  bool operator==(const Trap&) const = default;
};

/// A specialisation constant that the code reads.
struct Specialization {
  /// The linkage name of its specialization_id.
  std::string symbol;
  /// An external function finds the value by `key` in the launch's data. A kernel has it in its closure, at `offset`.
  std::uint64_t key = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  bool operator==(const Specialization&) const = default;
};

struct Manifest {
  /// For people: the kernel's name type, or where its lambda was written.
  std::string name;
  /// The entry point, or the exported linkage name of an external function.
  std::string symbol;
  bool is_kernel = true;
  std::uint32_t closure_size = 0;
  /// One for each parameter of the entry point, in order.
  std::vector<Argument> arguments;
  /// The offsets of all closure words that are or may be pointers. Only filled if there is a `closure_buffer`.
  std::vector<std::uint32_t> pointer_offsets;
  std::uint32_t features = 0;
  /// In OpenCL's order of dimensions; zeros if the kernel takes any size.
  std::array<std::uint32_t, 3> required_group_size{};
  std::uint32_t required_sub_group_size = 0;
  std::uint32_t scratch_bytes_per_item = 0;
  /// This code's share of the private arena, a multiple of 128. Linking adds up the deepest chain of calls.
  std::uint32_t private_arena_bytes = 0;
  /// Linkage names of the external functions that this code calls.
  std::vector<std::string> imports;
  std::vector<Trap> traps;
  /// A bit for each sycl::aspect that an attribute asks for.
  std::uint32_t required_aspects = 0;
  /// Where the closure has its spoke::detail::hidden_captures; zero if it has none. They count in `closure_size`.
  std::uint32_t hidden_offset = 0;
  /// The local memory that a hierarchical kernel needs for its variables.
  std::uint32_t group_variable_bytes = 0;
  /// This code's own: linking does not merge them.
  std::vector<Specialization> specializations;

  bool has(Feature feature) const { return (features & static_cast<std::uint32_t>(feature)) != 0; }
  void add(Feature feature) { features |= static_cast<std::uint32_t>(feature); }
  bool operator==(const Manifest&) const = default;
};

} // namespace spoke::spirv
