// What the tuner keeps of a kernel. It outlives the library that the kernel came from.
#pragma once

#include "spirv/tune/summary.hpp"

#include <atomic>
#include <memory>

namespace spoke::core {

struct Tunable {
  Tunable(spirv::LinkedKernel kernel, std::string identity, bool is_fused = false)
      : linked(std::move(kernel)), summary(spirv::summarise(linked)), identity(std::move(identity)),
        obstacle_to_fusion(spirv::obstacle_to_fusion(linked.manifest, summary)), is_fused(is_fused) {}

  const spirv::LinkedKernel linked;
  const spirv::Summary summary;
  /// The same in every run of the same code.
  const std::string identity;
  const char* const obstacle_to_fusion;
  const bool is_fused;

  /// A rough count of the instructions run so far. It stops once the kernel is worth a closer look.
  mutable std::atomic<std::uint64_t> work{0};

  enum class Sequel : std::uint8_t { unknown, none, fusable };
  /// What came after its last launch.
  mutable std::atomic<Sequel> sequel{Sequel::unknown};
};

} // namespace spoke::core
