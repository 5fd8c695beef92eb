// Chooses the work-group for a plain range, and checks one that the user chose. All of it is plain data.
#pragma once

#include "runtime/core/command.hpp"

#include <string>

namespace spoke::core {

struct GroupLimits {
  bool is_cpu = false;
  std::size_t compute_units = 1;
  /// For this kernel on this device.
  std::size_t max_size = 1;
  Extents max_extents{1, 1, 1};
};

/// `range` has no zeros. In a dimension that is not `roundable`, the group's extent divides the range's.
Extents choose_group(const Extents& range, const std::array<bool, 3>& roundable, const GroupLimits& limits);

/// What is wrong with launching `global` in groups of `local`; empty if nothing is.
std::string group_fault(const Extents& global, const Extents& local, unsigned dimensions, const GroupLimits& limits);

} // namespace spoke::core
