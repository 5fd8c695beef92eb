// Works out a kernel's addresses for one launch, as linear functions of the work-item.
#pragma once

#include "spirv/tune/summary.hpp"

namespace spoke::spirv {

/// The extents of a work-group in three dimensions, then the numbers of groups. A plain range counts as one group.
using Grid = std::array<std::int64_t, 6>;

/// `base`, plus each step times the work-item's coordinate in the grid.
struct Affine {
  std::int64_t base = 0;
  Grid steps{};

  bool is_constant() const { return steps == Grid{}; }
  bool operator==(const Affine&) const = default;
};

struct Interval {
  std::int64_t least, most;
};

/// Nothing on overflow.
std::optional<Interval> interval_of(const Affine& value, const Grid& grid);

/// Whether no two work-items' cells overlap, where each has `width` bytes from its value on.
bool keeps_items_apart(const Grid& steps, const Grid& grid, std::uint64_t width);

/// Gives one value for each term: nothing if it is not linear, or wraps round for some work-item.
/// Each is exact modulo 2 to the term's bits. `arguments` has a word for each of the kernel's arguments.
void evaluate(std::span<const Term> terms, std::span<const std::uint64_t> arguments, const Grid& grid,
              std::vector<std::optional<Affine>>& values);

} // namespace spoke::spirv
