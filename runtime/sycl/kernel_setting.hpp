// What a command group says about its kernel, apart from the launch: a bundle, constants, streams and arguments.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/sycl/specializations.hpp"

#include <spoke/detail/kernel_argument.hpp>
#include <sycl/context.hpp>

#include <optional>

namespace spoke::detail {

class KernelSetting {
public:
  struct Argument {
    kernel_argument given;
    /// A copy of what it views.
    std::vector<std::byte> bytes;
  };

  /// These three throw errc::invalid where a bundle and the handler's own constants are mixed.
  void use_bundle(const shared_state& bundle, const sycl::context& context);
  void set_constant(const void* id, const void* value, std::size_t bytes);
  const void* constant(const void* id) const;
  const Specializations& values() const { return values_; }

  /// Returns its channel.
  unsigned add_stream(std::size_t characters);
  std::size_t characters() const { return characters_; }

  void set_argument(int index, const kernel_argument& argument);
  /// They view this object. Throws errc::kernel_argument if one before the last was not set.
  std::vector<kernel_argument> arguments() const;

  /// Throws errc::kernel_not_supported unless the bundle and the kernel's attributes let it run there.
  void check(device_code& code, core::Device& device) const;

private:
  void refuse_with_bundle() const;

  shared_state bundle_;
  Specializations values_;
  unsigned streams_ = 0;
  std::size_t characters_ = 0;
  std::vector<std::optional<Argument>> arguments_;
};

} // namespace spoke::detail
