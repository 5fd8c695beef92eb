// Gathers one submission. It lives on the stack of the call to submit, and a small one allocates nothing.
#pragma once

#include "runtime/core/ptx_launch.hpp"
#include "runtime/sycl/accessor_state.hpp"
#include "runtime/sycl/kernel_setting.hpp"
#include "runtime/sycl/queue_state.hpp"

#include <boost/container/small_vector.hpp>

#include <memory_resource>

namespace spoke::detail {

class LaunchData;

/// The result views the launch's closure.
core::Launch to_command(const kernel_launch& launch);

class CommandGroup {
public:
  explicit CommandGroup(QueueState& queue);

  sycl::handler& handler() { return handler_; }
  QueueState& queue() const { return queue_; }

  /// Throws if the group already has an action.
  void begin_action(const char* name);
  /// What the command views must outlive the call to submit(); keep() makes sure of that.
  void add(const core::Command& command) { commands_.push_back(command); }
  void add(core::PtxWork work);
  std::span<const std::byte> keep(std::span<const std::byte> bytes);
  void keep_until_done(std::shared_ptr<const void> owner);
  void set_host_task(std::unique_ptr<host_work> work) { host_task_ = std::move(work); }
  void bring_to_host() { on_host_ = true; }

  void depend_on(const sycl::event& event);
  /// Returns the accessor's index among the requirements. A second call for the same accessor changes nothing.
  int require(AccessorState& accessor);
  std::span<const core::Requirement> requirements() const { return {requirements_.data(), requirements_.size()}; }
  /// Says that the action writes every element of this requirement, so the old ones need not be copied for it.
  void overwrite(int requirement);

  std::size_t reserve_local(std::size_t bytes, std::size_t alignment);
  std::size_t local_bytes() const { return local_bytes_; }
  void note_local_accessor(std::uint64_t identity) { local_accessors_.push_back(identity); }
  bool holds_local_accessor(std::span<const std::byte> closure) const;
  void* temporary(std::size_t bytes);

  KernelSetting& kernel_setting() { return kernel_setting_; }

  sycl::event submit();

private:
  template <class T, std::size_t Inline> using List = boost::container::small_vector<T, Inline>;

  void check_alignment(const AccessorState& accessor) const;
  core::HostTask take_host_task();
  void complete_launches();
  void add_hidden_captures(core::Launch& launch, const spirv::Manifest& manifest);

  QueueState& queue_;
  sycl::handler handler_;
  const char* action_ = nullptr;
  List<core::Command, 2> commands_;
  std::unique_ptr<host_work> host_task_;
  core::PtxWork ptx_;
  KernelSetting kernel_setting_;
  List<std::shared_ptr<const LaunchData>, 1> launch_data_;
  bool on_host_ = false;
  List<core::EventPtr, 4> dependencies_;

  // These three run in parallel.
  List<core::Requirement, 8> requirements_;
  List<accessor_handle, 8> accessors_;
  List<std::shared_ptr<Storage>, 8> storages_;

  std::size_t local_bytes_ = 0;
  List<std::uint64_t, 4> local_accessors_;
  List<std::shared_ptr<void>, 2> temporaries_;
  List<std::shared_ptr<const void>, 1> owners_;

  alignas(std::max_align_t) std::array<std::byte, 1024> inline_bytes_;
  std::pmr::monotonic_buffer_resource kept_bytes_;
};

inline CommandGroup& group_of(const sycl::handler& handler) { return internals::state(handler); }

} // namespace spoke::detail
