// What the runner knows of a generated kernel, and the memory that it hands to one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sycl {
class queue;
} // namespace sycl

namespace differential {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

struct Shape {
  u32 seed = 0;
  u32 groups = 0;
  /// The work-group's extents. With no columns the kernel is launched on a plain range of `groups` items.
  u32 rows = 1;
  u32 columns = 0;
  bool uses_sub_groups = false;
  /// What a device may lack.
  bool uses_double = false, uses_atomics = false, stores_pointers = false;

  constexpr u32 group_size() const { return columns == 0 ? 1 : rows * columns; }
  constexpr u32 items() const { return groups * group_size(); }
};

struct Inputs {
  static constexpr u32 count = 256;
  u64 words[count];
  float floats[count];
  double doubles[count];
};

/// A work-item's place among the sub-groups, which the device chooses and the host then imitates.
struct Seat {
  u32 sub_group = 0;
  u32 lane = 0;
  u32 size = 1;
};

struct Result {
  u64 words[8];
  Seat seat;
};

constexpr u32 total_count = 8;
/// The read-only cells that follow those of the work-items.
constexpr u32 linked_cells = 3;

/// Cell is void where the runner, which does not know the kernel's types, holds the memory.
template <class Cell> struct Memory {
  const Inputs* in;
  Result* results;
  /// Changed only by atomics, from all groups.
  u64* totals;
  Cell* cells;
  Cell** slots;
  Cell* local_cells;
  Cell** local_slots;
};

class HostItem;

struct Case {
  Shape shape;
  const char* source;
  std::size_t cell_size;
  void (*load_cell)(void* cell, const Inputs& inputs, u32 index);
  u64 (*digest_cell)(const void* cell);
  void (*run_on_host)(const HostItem& item, const Memory<void>& memory);
  void (*run_on_device)(sycl::queue& queue, const Inputs& host_inputs, const Memory<void>& memory);
};

inline std::vector<Case>& cases() {
  static std::vector<Case> all;
  return all;
}

} // namespace differential
