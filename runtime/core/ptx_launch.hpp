// A launch in CUDA's terms, turned into a queue's commands.
#pragma once

#include "runtime/core/ptx_module.hpp"
#include "runtime/core/queue.hpp"

namespace spoke::core {

struct PtxLaunch {
  PtxKernel* kernel = nullptr;
  std::shared_ptr<PtxData> data;
  Extents grid{1, 1, 1}, block{1, 1, 1};
  std::size_t dynamic_shared_bytes = 0;
  /// As the kernel's signature lays them out. A pointer may be an accessor's token.
  std::vector<std::byte> parameters;
};

/// Owns what its commands view, so it may be moved but not copied.
struct PtxWork {
  std::vector<Command> commands;
  std::vector<std::byte> closure;
  /// For the submission's `temporaries` and `keep_alive`; null unless the kernel prints.
  std::shared_ptr<void> lease, messages;
  /// To be submitted after the commands, unless it is empty.
  HostTask print;
};

/// The most threads that a block of the kernel can have on the device.
std::size_t most_threads(const ptx::Signature& kernel, const Device& device);

/// Translates the kernel if need be. Throws ErrorKind::nd_range for a shape that it does not take.
PtxWork prepare(const PtxLaunch& launch, Queue& queue, std::span<const Requirement> requirements = {});

} // namespace spoke::core
