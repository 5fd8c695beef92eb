// A platform: the devices of one OpenCL driver.
#pragma once

#include <sycl/device.hpp>

namespace spoke::core {
struct Platform;
} // namespace spoke::core

namespace sycl {

class SPOKE_API platform {
public:
  platform() : platform(device().get_platform()) {}
  template <class Selector, spoke::detail::if_selector<Selector> = 0>
  explicit platform(const Selector& selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept { return backend::opencl; }
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  SPOKE_ANSWERS_QUERIES
  bool has(aspect feature) const;
  bool has_extension(const std::string& extension) const;

  static std::vector<platform> get_platforms();

private:
  SPOKE_IDENTIFIED_BY(platform, state_)
  platform(spoke::detail::internals, const spoke::core::Platform* state) noexcept : state_(state) {}

  const spoke::core::Platform* state_;
};

} // namespace sycl

template <> struct std::hash<sycl::platform> : spoke::detail::identity_hash {};
