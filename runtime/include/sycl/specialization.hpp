// Specialisation constants: values that the host sets for each launch, and that a kernel reads by name.
#pragma once

#include <spoke/detail/device_builtin.hpp>
#include <spoke/detail/launch_data.hpp>
#include <spoke/detail/require.hpp>
#include <spoke/detail/work_item.hpp>

namespace sycl {

/// Its address is its identity, and the runtime reads the default value from there.
template <class T> class specialization_id {
public:
  using value_type = T;

  template <class... Arguments, spoke::detail::require<std::is_constructible_v<T, Arguments...>> = 0>
  explicit constexpr specialization_id(Arguments&&... arguments) : value_(static_cast<Arguments&&>(arguments)...) {}
  specialization_id(const specialization_id&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;

private:
  T value_;
};

} // namespace sycl

namespace spoke::detail {

template <auto& Id> using specialization_t = typename std::remove_reference_t<decltype(Id)>::value_type;

/// The runtime lists every key that a launch's external functions have.
inline const void* find_specialization(std::uint64_t key) {
  const auto* const data = SPOKE_BUILTIN(const launch_data*, "launch_data");
  const auto* entry = reinterpret_cast<const constant_entry*>(data + 1);
  while (entry->key != key) ++entry;
  return reinterpret_cast<const std::uint64_t*>(data) + entry->place;
}

} // namespace spoke::detail

namespace sycl {

class kernel_handler {
public:
  template <auto& Id> spoke::detail::specialization_t<Id> get_specialization_constant() const {
    using T = spoke::detail::specialization_t<Id>;
    const void* value = SPOKE_BUILTIN(const void*, "specialization", &Id, sizeof(T), alignof(T));
    if (!value) value = spoke::detail::find_specialization(SPOKE_BUILTIN(std::uint64_t, "specialization_key", &Id));
    return *static_cast<const T*>(value);
  }

private:
  friend struct spoke::detail::factory;
  kernel_handler() = default;
};

} // namespace sycl
