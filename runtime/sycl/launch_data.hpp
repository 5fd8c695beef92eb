// Makes a launch's spoke::detail::launch_data, and prints the messages that come back in it.
#pragma once

#include "runtime/core/kernel_info.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/sycl/specializations.hpp"

#include <spoke/detail/launch_data.hpp>

namespace spoke::detail {

class LaunchData {
public:
  static bool is_needed(device_code& code);

  /// `characters` is the total size of the command group's streams.
  LaunchData(device_code& code, const Specializations& values, std::size_t characters, core::Queue& queue);

  launch_data* address() const { return static_cast<launch_data*>(memory_.address); }
  /// It must come before the launch, and views this object.
  core::Copy upload() const;
  bool has_messages() const { return end_ > start_.size(); }
  /// Call it once the launch has finished.
  void print() const;

private:
  const core::Device& device_;
  /// All but the messages.
  std::vector<std::uint64_t> start_;
  std::size_t end_;
  core::Temporary memory_;
};

} // namespace spoke::detail
