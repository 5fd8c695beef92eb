// The device commands of one submission, checked and ready for the driver.
#pragma once

#include "runtime/core/command.hpp"
#include "runtime/core/device.hpp"
#include "runtime/core/loss.hpp"

#include <memory_resource>

namespace spoke::core {

class BuiltKernel;
struct ReplayState;

/// The memory around a pointer that an accessor stood for.
struct BoundBuffer {
  std::uint64_t pointer, start, bytes;
};

struct LaunchStep {
  BuiltKernel* kernel;
  std::pmr::vector<std::byte> closure;
  unsigned dimensions;
  /// As asked for, as rounded up, and of one work-group.
  Extents range, global, local;
  std::size_t local_bytes;
  /// See find_hidden_pointers().
  std::pmr::vector<std::uint32_t> hidden_pointers{};
  /// See can_use_borrowed_memory().
  bool can_borrow = false;
  /// These three are as in the Launch.
  Extents offset{};
  bool has_groups = false;
  Extents visited{};
  std::pmr::vector<BoundBuffer> buffers{};
};

struct FillStep {
  Place to;
  std::pmr::vector<std::byte> pattern;
  Extents extents;
};

using Step = std::variant<LaunchStep, Copy, FillStep>;

/// A buffer that a batch uses. The batch does not run once its contents are lost.
struct Stake {
  std::shared_ptr<Loss> loss;
  /// The old contents are given up already, so they are lost if the batch fails.
  bool replaces = false;
};

/// Where a batch can use its buffers. A buffer may always choose the device's own memory instead.
enum class Placement : std::uint8_t { on_device, borrowed, on_host };

/// It is made on the submitter's stack. A copy, unlike a move, goes to the heap.
struct Batch {
  explicit Batch(std::pmr::memory_resource* memory) : steps(memory), stakes(memory) {}

  /// Builds kernels and throws for what is wrong with a command. Commands that do nothing are left out.
  void add(std::span<const Command> commands, std::span<const Requirement> requirements, Device& device);

  /// Replaces tokens and requirement indices by addresses, of which there is one for each requirement.
  void bind(std::span<const Requirement> requirements, std::span<void* const> addresses);

  std::pmr::vector<Step> steps;
  std::pmr::vector<Stake> stakes;
  std::vector<std::shared_ptr<const void>> keep_alive;
  Placement placement = Placement::on_device;
  /// Set if the very same steps come again and again.
  std::shared_ptr<ReplayState> replay;
};

} // namespace spoke::core
