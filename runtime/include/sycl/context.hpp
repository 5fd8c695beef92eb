// A context: devices of one platform that share pointer memory.
#pragma once

#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

class SPOKE_API context {
public:
  explicit context(const property_list& properties = {});
  explicit context(async_handler handler, const property_list& properties = {});
  explicit context(const device& member, const property_list& properties = {});
  explicit context(const device& member, async_handler handler, const property_list& properties = {});
  explicit context(const platform& owner, const property_list& properties = {});
  explicit context(const platform& owner, async_handler handler, const property_list& properties = {});
  explicit context(const std::vector<device>& members, const property_list& properties = {});
  explicit context(const std::vector<device>& members, async_handler handler, const property_list& properties = {});

  backend get_backend() const noexcept { return backend::opencl; }
  platform get_platform() const;
  std::vector<device> get_devices() const;
  SPOKE_ANSWERS_QUERIES
  SPOKE_PROPERTIES_FROM(properties())

private:
  SPOKE_IDENTIFIED_BY(context, state_.get())
  context(spoke::detail::internals, spoke::detail::shared_state state) noexcept : state_(std::move(state)) {}
  const property_list& properties() const noexcept;

  spoke::detail::shared_state state_;
};

} // namespace sycl

template <> struct std::hash<sycl::context> : spoke::detail::identity_hash {};
