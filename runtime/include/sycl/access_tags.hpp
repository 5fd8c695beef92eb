// The tags that give an accessor its mode and target when its type is deduced.
#pragma once

#include <spoke/detail/require.hpp>
#include <sycl/access.hpp>

#include <type_traits>

namespace sycl {

template <access_mode Mode> struct mode_tag_t {
  static constexpr access_mode mode = Mode;
  static constexpr target where = target::device;
  explicit mode_tag_t() = default;
};

template <access_mode Mode, target Target> struct mode_target_tag_t : mode_tag_t<Mode> {
  static constexpr target where = Target;
  explicit mode_target_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};

} // namespace sycl

namespace spoke::detail {

template <class Tag, sycl::access_mode Mode> using if_tag = std::enable_if_t<Tag::mode == Mode, int>;

} // namespace spoke::detail
