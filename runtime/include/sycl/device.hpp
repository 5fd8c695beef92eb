// A device, and the selection of one by a scoring function.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/exception.hpp>
#include <sycl/info.hpp>

namespace spoke::core {
class Device;
} // namespace spoke::core

namespace spoke::detail {

template <class Selector>
using if_selector = std::enable_if_t<std::is_invocable_r_v<int, const Selector&, const sycl::device&>, int>;

/// The device with the highest score that is not negative, among all devices or among those of a context.
SPOKE_API core::Device* best_device(callback<int, const sycl::device&> score, const sycl::context* among);

template <class Selector>
core::Device* select_by_score(const Selector& selector, const sycl::context* among = nullptr) {
  auto score = [&selector](const sycl::device& candidate) -> int { return selector(candidate); };
  return best_device({internals{}, score}, among);
}

} // namespace spoke::detail

namespace sycl {

class SPOKE_API device {
public:
  device();
  template <class Selector, spoke::detail::if_selector<Selector> = 0>
  explicit device(const Selector& selector) : state_(spoke::detail::select_by_score(selector)) {}

  backend get_backend() const noexcept { return backend::opencl; }
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  platform get_platform() const;
  SPOKE_ANSWERS_QUERIES
  bool has(aspect feature) const;
  bool has_extension(const std::string& extension) const;

  /// No device offers a way to be partitioned, so these throw errc::feature_not_supported.
  /// The result is a parameter only to spare other programs its instantiation.
  template <info::partition_property, class Devices = std::vector<device>>
  Devices create_sub_devices(std::size_t) const {
    no_partitions();
  }
  template <info::partition_property, class Devices = std::vector<device>>
  Devices create_sub_devices(const std::vector<std::size_t>&) const {
    no_partitions();
  }
  template <info::partition_property, class Devices = std::vector<device>>
  Devices create_sub_devices(info::partition_affinity_domain) const {
    no_partitions();
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  SPOKE_IDENTIFIED_BY(device, state_)
  device(spoke::detail::internals, spoke::core::Device* state) noexcept : state_(state) {}
  [[noreturn]] void no_partitions() const;

  // Devices last as long as the process, so no count is kept.
  spoke::core::Device* state_;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : spoke::detail::identity_hash {};
