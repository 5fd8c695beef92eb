// What can be submitted to a queue. These only view the caller's data: submit copies what it must keep.
#pragma once

#include "runtime/core/buffer.hpp"
#include "runtime/core/event.hpp"

#include <spoke/detail/device_code.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <variant>

namespace spoke::core {

class Recording;

/// In OpenCL's order: dimension 0 varies fastest, so it is SYCL's last. Unused dimensions are 1.
using Extents = std::array<std::size_t, 3>;

struct Launch {
  detail::device_code* code = nullptr;
  std::span<const std::byte> closure;
  unsigned dimensions = 1;
  /// If any extent is zero, nothing runs.
  Extents global{1, 1, 1};
  /// Only read if `has_groups`.
  Extents local{1, 1, 1};
  /// If false, the runtime picks the work-group and rounds `global` up, and the kernel must check its ids against
  /// launch_range. A kernel that never reads launch_range is not rounded up.
  bool has_groups = false;
  std::size_t local_bytes = 0;
  /// Of the global ids. Only with `has_groups`.
  Extents offset{0, 0, 0};
  /// For a reduction over a range, that range; else zeros.
  Extents visited{0, 0, 0};
};

/// Where a copy or fill starts, and how its rows lie.
struct Place {
  /// Any host pointer or pointer memory. Not read if `requirement` is set.
  const void* pointer = nullptr;
  /// An index into the submission's requirements, whose address stands in for `pointer`; or -1.
  int requirement = -1;
  /// Bytes added to either.
  std::size_t offset = 0;
  /// Bytes from one row, and from one slice, to the next. Not read where there is only one.
  std::size_t row_pitch = 0, slice_pitch = 0;
};

struct Copy {
  Place from, to;
  /// Bytes in a row, rows in a slice, slices.
  Extents extents{0, 1, 1};
};

struct Fill {
  Place to;
  /// Of any size. A row holds a whole number of patterns.
  std::span<const std::byte> pattern;
  /// Bytes in a row, rows in a slice, slices.
  Extents extents{0, 1, 1};
};

using Command = std::variant<Launch, Copy, Fill>;

/// Gets the host address of each requirement, in order. Runs on a worker thread; what it throws becomes an
/// asynchronous error. It is destroyed before its event completes, on no lock, and may hold a buffer's last handle.
using HostTask = std::function<void(std::span<void* const> addresses)>;

/// Device memory from Queue::temporary().
struct Temporary {
  void* address = nullptr;
  /// Move this into the submission's `temporaries`.
  std::shared_ptr<void> lease;
};

/// With no commands and no host task, it only orders: that serves for barriers, prefetches and advice.
struct Submission {
  /// Run in order, under one event.
  std::span<const Command> commands;
  /// Instead of commands.
  HostTask host_task;
  std::span<const Requirement> requirements;
  /// The requirements are for the host though there is no host task: this brings the host's copy up to date.
  bool on_host = false;
  /// From any queue. Null entries are ignored.
  std::span<const EventPtr> dependencies;
  /// Also depend on all that was submitted to this queue before.
  bool after_all = false;
  std::span<const std::shared_ptr<void>> temporaries;
  /// Kept until the work has finished, such as the owner of a copy's host memory.
  std::span<const std::shared_ptr<const void>> keep_alive;
  /// Instead of all but `dependencies`. It runs after all that was submitted to this queue before.
  const Recording* replay = nullptr;
};

} // namespace spoke::core
